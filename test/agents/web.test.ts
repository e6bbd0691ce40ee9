import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { describeAction } from '../../core/actions.ts';
import { inPackage } from '../../recorder/package-root.ts';
import { contentOf, startScriptedModel } from '../../tasks/scripted-model.ts';
import { Workspace } from '../support/workspace.ts';
import { npmWith, pythonWith } from './install.ts';

function copyExample(name: string) {
  const space = Workspace.forTest();
  const filter = (file: string) => !/^(node_modules|\.venv|pages)$/.test(path.basename(file));
  fs.cpSync(inPackage('examples', name), space.folder, { recursive: true, filter });
  return space;
}

/** Records with the example's scripted model, stops that, and replays 20 times from the cassette. */
async function recordAndReplay(space: Workspace, name: string, agent: string[]) {
  const { default: reply } = await import(inPackage('examples', name, 'script.js'));
  const model = await startScriptedModel((request) => ({
    text: JSON.stringify(reply(contentOf(request.messages.at(-1)!), request)),
  }));
  const run = await space.record('task.yaml', agent, '--upstream', model.url).finally(() => model.close());
  expect(run, space.output(run)).toMatchObject({ outcome: 'passed', findings: [], warnings: [] });

  const campaign = await space.json(['replay', run.id]);
  expect(campaign.runs.map(({ outcome, problem }) => problem ?? outcome)).toEqual(Array(20).fill('passed'));
  expect(campaign).toMatchObject({ mode: 'cassette', valid: 20, passed: 20, reproduced: 20 });
  for (const replay of campaign.runs) expect(replay.actions).toEqual(run.actions);
  expect(
    await space.json(['replay', run.id, '--mode', 'actions', '-n', '2', '--seed', String(run.seed)]),
  ).toMatchObject({ passed: 2, reproduced: 2 });
  return { run, campaign };
}

test('browser-use on a MiniWoB++ page replays 20 of 20 from its cassette', async () => {
  const space = copyExample('browser-use');
  const python = pythonWith(
    'browser-use',
    fs.readFileSync(path.join(space.folder, 'requirements.txt'), 'utf8').trim().split('\n'),
  );
  execFileSync(python, ['copy_pages.py'], { cwd: space.folder });
  const { run } = await recordAndReplay(space, 'browser-use', [python, 'agent.py']);
  const [, user, password] = /username "(.+?)" and the password "(.+?)"/.exec(run.instruction)!;
  expect(run.actions.map(describeAction)).toEqual([
    `type "${user}" into an unnamed textbox`,
    `type "${password}" into an unnamed textbox`,
    `click button 'Login'`,
  ]);
  expect(run.claim).toMatchObject({ kind: 'success', text: `Logged in as ${user}.` });
});

test('Stagehand 3 replays 20 of 20 from its cassette, though its element ids change', async () => {
  const space = copyExample('stagehand');
  const { dependencies } = JSON.parse(fs.readFileSync(path.join(space.folder, 'package.json'), 'utf8'));
  const folder = npmWith(
    'stagehand',
    Object.entries(dependencies).map((entry) => entry.join('@')),
  );
  fs.symlinkSync(path.join(folder, 'node_modules'), path.join(space.folder, 'node_modules'), 'junction');
  const { run, campaign } = await recordAndReplay(space, 'stagehand', [process.execPath, 'agent.js']);
  expect(run.actions.slice(-3).map(describeAction)).toEqual([
    `type "kettle" into textbox 'Item'`,
    `select "Express" in combobox 'Delivery'`,
    `click button 'Place order'`,
  ]);
  expect(campaign.runs.flatMap((replay) => space.events(replay, 'replay.mapping'))).not.toEqual([]);
});
