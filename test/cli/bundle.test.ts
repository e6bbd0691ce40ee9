import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { startScriptedModel } from '../../tasks/scripted-model.ts';
import { contentsOf, storedFailure } from '../replay/bundle/rig.ts';
import { moved } from '../replay/bundle/round-trip.ts';
import { Workspace } from '../support/workspace.ts';

const AGENT = `const body = JSON.stringify({ model: 'scripted', messages: [{ role: 'user', content: 'What now?' }] });
  const response = await fetch(process.env.OPENAI_BASE_URL + '/chat/completions', { method: 'POST', body });
  console.log((await response.json()).choices[0].message.content, 'sees', process.env.COLOUR ?? 'nothing');`;

test("a bundle runs only with --trust, and its commands get none of the user's variables", async () => {
  const from = Workspace.forTest();
  const model = await startScriptedModel(() => ({ text: 'Reply' }));
  onTestFinished(() => model.close());
  const note = `fs.appendFileSync(process.env.FAILLAB_TASK_DIR + '/site/ran', process.env.COLOUR + ' ')`;
  const task = from.task('<p>Draft', { setup: ['node', '-e', note], settle: 0.1, oracle: [{ text: 'Saved' }] });
  const run = await from.record(task, from.script(AGENT), '--upstream', model.url);
  fs.rmSync(path.join(from.folder, 'site/ran'));
  await model.close();
  const to = await moved(from, run);
  const env = { COLOUR: 'teal' };
  const replay = ['replay', run.id, '-n', '1'];

  const before = contentsOf(to.lab.folder);
  const refused = await to.faillab(replay, env);
  expect(refused.code).toBe(2);
  expect(refused.stderr).toMatch(/came in bug report\.zip[^]*Setup command\n.*appendFileSync[^]*add --trust/);
  for (const command of ['minimize', 'triage', 'stress']) {
    const { code, stderr } = await to.faillab([command, run.id], env);
    expect([command, code, stderr]).toEqual([command, 2, expect.stringContaining('add --trust')]);
  }
  expect((await to.faillab([...replay, '--trust'], env)).stderr).toContain('needs agent.mjs, which was not found');
  expect(contentsOf(to.lab.folder)).toEqual(before);

  const checkout = to.script(AGENT);
  const recorded = await to.json([...replay, '--trust'], { env });
  expect(recorded).toMatchObject({ mode: 'cassette', reproduced: 1 });
  expect(to.output(recorded.runs[0])).toBe('Reply sees nothing\n');
  const own = await to.json([...replay, '--trust', '--', ...checkout], { env });
  expect(to.output(own.runs[0])).toBe('Reply sees teal\n');
  const ran = path.join(path.dirname(to.lab.manifest(run.id)!.taskFile), 'site/ran');
  expect(fs.readFileSync(ran, 'utf8')).toBe('undefined undefined ');

  // What is made from an imported run still holds its task.
  expect(await to.faillab(['replay', own.runs[0].id])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('add --trust'),
  });
});

test('export shows what the file would hold, and a refusal leaves what was there', async () => {
  const space = Workspace.forTest();
  const id = storedFailure(space);
  const file = space.write('bug.zip', 'old');
  const dry = await space.faillab(['export', id, '-o', 'bug.zip', '--dry-run']);
  expect(dry.stdout).toMatch(/Remains[^]*bug\.zip, \d+ KB\nNothing was written/);
  for (const [message, ...args] of [
    ['does not fit in 1 KB', '-o', 'bug.zip', '--max-size', '1KB'],
    ['a size such as 25MB', '--max-size', 'big'],
    ['does not say which format', '-o', 'bug.rar'],
    ['Cannot write', '-o', 'bug.zip/inner.zip'],
  ]) {
    const { code, stderr } = await space.faillab(['export', id, ...args]);
    expect([code, stderr]).toEqual([2, expect.stringContaining(message!)]);
  }
  expect(fs.readFileSync(file, 'utf8')).toBe('old');
  expect((await space.json(['export', 'last'])).file).toBe(path.join(space.folder, `sample-${id}.zip`));
});
