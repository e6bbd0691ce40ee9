import fs from 'node:fs';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { startStandInWda } from '../recorder/surfaces/ios/stand-in-wda.ts';
import { callsIn, connect, runsIn } from '../recorder/taps/mcp/rig.ts';
import { watchLeftovers } from '../support/leftovers.ts';
import { Workspace } from '../support/workspace.ts';

const PAGE = '<button onclick="this.after(`Sent`)">Send</button>';
const CLICK = { type: 'click', target: { role: 'button', name: 'Send' } };

test("an MCP session on a task outlasts the task's timeout, is judged, and replays its actions only", async () => {
  const workspace = Workspace.forTest();
  const leftovers = watchLeftovers();
  const task = workspace.task(PAGE, { timeout: '1ms', oracle: [{ text: 'Sent' }] });
  const { client, use } = await connect(workspace, ['--task', task], leftovers.env);
  await client.listTools();
  expect(workspace.lab.runIds()).toEqual([]);
  await use('click', 'Send');
  await client.close();
  await expect.poll(leftovers.list).toEqual([]);

  const [run] = runsIn(workspace);
  expect(run).toMatchObject({ task: 'sample', outcome: 'passed', actions: [CLICK], video: expect.any(String) });
  expect(run.warnings).toEqual([expect.stringContaining('only in actions mode')]);
  expect(await workspace.json(['replay', run.id, '-n', '1', '--timeout', '2m'])).toMatchObject({
    mode: 'actions',
    passed: 1,
    reproduced: 1,
  });
  for (const mode of ['cassette', 'live']) {
    const { error } = await workspace.json(['replay', run.id, '--mode', mode], { code: 2 });
    expect(error).toContain('--mode actions');
  }
});

test('with no task it gets a blank browser, another if that dies, and ends in good order when killed after SIGTERM', async () => {
  const workspace = Workspace.forTest();
  const leftovers = watchLeftovers();
  const url = pathToFileURL(workspace.write('page.html', PAGE)).href;
  const { use, pid, log } = await connect(workspace, [], leftovers.env);
  await use('crash-browser');
  await expect.poll(log).toContain('Chromium ended during the run');
  await use('open', url);
  await use('click', 'Send');
  process.kill(pid, 'SIGTERM');
  await expect
    .poll(() => workspace.lab.runIds().flatMap((id) => workspace.events({ id }, 'agent.exit')))
    .toHaveLength(2);
  try {
    process.kill(pid, 'SIGKILL');
  } catch {
    // It was quick enough.
  }
  await expect.poll(leftovers.list).toEqual([]);

  const [lost, run] = runsIn(workspace);
  expect(lost.outcome).toBe('invalid');
  expect(run).toMatchObject({ task: 'mcp-session', outcome: 'unjudged', actions: [{ type: 'navigate' }, CLICK] });
  expect(await workspace.json(['replay', run.id, '-n', '1'])).toMatchObject({ reproduced: 1 });
});

test('--timeout ends a run and not the session, and kill -9 interrupts one', async () => {
  const workspace = Workspace.forTest();
  const leftovers = watchLeftovers();
  const limited = await connect(workspace, ['--timeout', '1ms'], leftovers.env);
  await limited.use('echo', 'one');
  await expect.poll(limited.log).toContain(': timeout');
  await limited.client.ping();
  await limited.client.close();

  const { use, pid } = await connect(workspace, [], leftovers.env);
  await use('echo', 'two');
  await expect
    .poll(() => workspace.lab.runIds().flatMap((id) => callsIn(workspace, { id })))
    .toContainEqual(['echo', 'two']);
  process.kill(pid, 'SIGKILL');
  await expect.poll(leftovers.list).toEqual([]);
  expect(runsIn(workspace).map(({ outcome }) => outcome)).toEqual(['timeout', 'interrupted']);
});

test('the tools still work where the lab cannot record', async () => {
  const workspace = Workspace.forTest();
  const bare = await connect(workspace, [], { FAILLAB_CHROMIUM: 'no-such-browser' });
  expect(await bare.use('variable', 'PLAYWRIGHT_MCP_CDP_ENDPOINT')).toBe('unset');
  expect(bare.log()).toContain('Nothing will be recorded');

  const { use, log } = await connect(workspace, ['--task', workspace.task(PAGE, { setup: 'exit 7' })]);
  expect([await use('echo', 'one'), await use('echo', 'two')]).toEqual(['one', 'two']);
  await expect.poll(log).toContain('setup command failed');
  expect(runsIn(workspace).map(({ outcome }) => outcome)).toEqual(['invalid']);
});

test('the browser outlives a recording that fails', async () => {
  const workspace = Workspace.forTest();
  const { client, use } = await connect(workspace, ['--task', workspace.task(PAGE)]);
  await use('echo', 'one');
  const [id] = workspace.lab.runIds();
  fs.renameSync(`${workspace.lab.folder}/blobs`, `${workspace.folder}/moved`);
  workspace.write('lab/blobs', 'not a folder');
  await use('picture');
  await expect.poll(() => workspace.events({ id }, 'lab.fault')).toHaveLength(1);
  expect(await use('click', 'Send')).toBe('clicked');
  await client.close();
  await expect.poll(() => runsIn(workspace)).toMatchObject([{ id, outcome: 'invalid' }]);
});

test('a phone opens before its server, which gets its variables; without a call no run is kept', async () => {
  const [workspace, { url }] = [Workspace.forTest(), await startStandInWda()];
  const task = workspace.task('', { surface: 'mobile', start: { wda: url }, oracle: [{ text: 'Notes' }] });
  await (await connect(workspace, ['--task', task])).client.close();
  await expect.poll(() => workspace.lab.runIds()).toEqual([]);

  const { client, use } = await connect(workspace, ['--task', task]);
  expect((await fetch(`${await use('variable', 'FAILLAB_WDA_URL')}/status`)).status).toBe(200);
  await client.close();
  await expect.poll(() => runsIn(workspace)).toMatchObject([{ surface: 'mobile', outcome: 'passed', steps: 1 }]);
});

test("no server is started on the user's own screen when the task's does not open", async () => {
  const workspace = Workspace.forTest();
  const task = workspace.task('', { surface: 'desktop', start: { command: ['true'] }, setup: 'exit 7' });
  const { code, stderr } = await workspace.faillab(['mcp', '--task', task, '--', 'touch', 'started']);
  expect([code, stderr]).toEqual([125, expect.stringContaining('The server was not started')]);
  expect(fs.existsSync(`${workspace.folder}/started`)).toBe(false);
});
