import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import type { NewEvent } from '../../../core/events.ts';
import { LabClient } from '../../../recorder/client.ts';
import { inPackage } from '../../../recorder/package-root.ts';
import { onPath } from '../../../recorder/programs.ts';
import { startEventTap } from '../../../recorder/taps/event-tap.ts';
import { Workspace } from '../../support/workspace.ts';

async function openTap() {
  const events: NewEvent[] = [];
  const epoch = Date.now() - 5000;
  const sink = {
    now: () => Date.now() - epoch + 1,
    fromEpoch: (ms: number) => ms - epoch,
    emit: (event: NewEvent) => events.push(event),
    put: (content: string | Buffer) => content.toString(),
    fault: (message: string) => expect.fail(message),
  };
  const tap = await startEventTap(sink, { env: {}, placeholders: {} });
  onTestFinished(() => tap.close());
  return { ...tap, events, epoch };
}

for (const [program, file] of [
  ['python3', 'agent.py'],
  ['node', 'agent.js'],
]) {
  test.skipIf(!onPath(program))(`the example ${file} is recorded in a run, and works outside one`, async () => {
    const workspace = Workspace.forTest();
    const example = inPackage('examples/events', file);
    const run = await workspace.record(inPackage('examples/mcp/task.yaml'), [program, example]);
    expect(run).toMatchObject({ outcome: 'failed', silent: false, steps: 1, claim: { kind: 'failure' } });
    const [call] = workspace.events(run, 'tool.call');
    expect(call.call).toEqual({ name: 'free_rooms', arguments: '{"day":"Friday"}' });
    expect(workspace.events(run, 'tool.result')).toMatchObject([{ call: call.id, content: [{ text: '["Attic"]' }] }]);
    expect(spawnSync(program, [example], { encoding: 'utf8' })).toMatchObject({
      stdout: 'Free on Friday: Attic\n',
      stderr: '',
      status: 0,
    });
  });
}

test('the client keeps the order of events that nobody awaits, and records images and throws', async () => {
  const { url, events } = await openTap();
  const lab = new LabClient({ url, onError: (error) => expect.fail(error.message) });
  const [first, second] = [lab.call('first'), lab.call('second', { n: 2 })];
  void second.result([{ type: 'image', data: Buffer.from('picture'), mime: 'image/png' }]);
  void first.result('no', { isError: true });
  void lab.note('thinking');
  await expect(lab.tool('third', {}, () => Promise.reject(new Error('broke')))).rejects.toThrow('broke');
  expect(events).toMatchObject([
    { call: { name: 'first', arguments: '{}' } },
    { call: { name: 'second', arguments: '{"n":2}' } },
    { call: 2, isError: false, content: [{ type: 'image', blob: 'picture', mime: 'image/png' }] },
    { call: 1, isError: true, content: [{ text: 'no' }] },
    { type: 'agent.note', text: 'thinking' },
    { call: { name: 'third' } },
    { call: 6, isError: true, content: [{ text: 'Error: broke' }] },
  ]);
});

test('a tool still runs when its run has gone', async () => {
  const { url, close } = await openTap();
  await close();
  const errors: Error[] = [];
  expect(await new LabClient({ url, onError: (error) => errors.push(error) }).tool('sum', {}, () => 3)).toBe(3);
  expect(errors).toMatchObject([{ message: expect.stringContaining('did not record') }]);
});

test('the tap dates events as told, and refuses bad ones with the reason', async () => {
  const { url, events, epoch } = await openTap();
  const post = async (body: object | string, to = url) => {
    const response = await fetch(to, { method: 'POST', body: typeof body === 'string' ? body : JSON.stringify(body) });
    return `${response.status} ${await response.text()}`;
  };
  expect(await post('{')).toMatch(/^400.*not JSON/);
  expect(await post({ type: 'tool.result', text: 'ok' })).toMatch(/^400.*Post its tool.call first/);
  expect(await post({ type: 'tool.result', content: [{ type: 'image', data: 'data:,' }] })).toMatch(/^400.*base64/);
  expect(await post({ type: 'note', text: 'hi' }, new URL(url).origin)).toMatch(/^403/);
  await post({ type: 'note', text: 'earlier', at: epoch + 1200 });
  await post({ type: 'note', text: 'in seconds', at: epoch / 1000 });
  expect(events.map(({ t }) => Math.min(t!, 5000))).toEqual([1200, 5000]);
});

test('a TypeScript project gets the types of failure-lab/client', () => {
  const workspace = Workspace.forTest();
  const file = workspace.write(
    'agent.mts',
    `import { lab } from 'failure-lab/client';\nexport const n: Promise<number> = lab.tool('a', {}, () => 1);\nlab.claim('yes');`,
  );
  fs.mkdirSync(`${workspace.folder}/node_modules`);
  fs.symlinkSync(inPackage(), `${workspace.folder}/node_modules/failure-lab`);
  const args = [
    inPackage('node_modules/typescript/bin/tsc'),
    '--noEmit',
    '--strict',
    '--module',
    'nodenext',
    '--lib',
    'es2020',
    file,
  ];
  const { stdout } = spawnSync(process.execPath, args, { cwd: workspace.folder, encoding: 'utf8' });
  expect(stdout.trim()).toMatch(/^agent.mts\(3,11\).*'boolean'\.$/);
});
