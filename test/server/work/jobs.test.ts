import { expect, onTestFinished, test, vi } from 'vitest';
import { describeAction } from '../../../core/actions.ts';
import { joinCommand } from '../../../core/join-command.ts';
import { APP } from '../../recorder/surfaces/ios/stand-in-phone.ts';
import { startStandInWda } from '../../recorder/surfaces/ios/stand-in-wda.ts';
import { watchLeftovers } from '../../support/leftovers.ts';
import { emptyLab } from './empty-lab.ts';

test("a form's problems are told by field, and a task on the user's screen does not start unasked", async () => {
  const { workspace, call, post } = await emptyLab();
  const task = workspace.write('host.yaml', 'surface: desktop\ninstruction: Look.\nstart: { display: host }');
  const setup = {
    task,
    driver: 'agent',
    command: 'a | b',
    folder: task,
    upstream: 'sk-secret',
    timeout: 'x',
    seed: '-1',
  };
  const { problems } = await call('previewRecording', setup);
  expect(Object.keys(problems).sort()).toEqual(['command', 'folder', 'seed', 'timeout', 'upstream']);
  expect(JSON.stringify(problems)).not.toMatch(/--|sk-secret/);
  expect((await call('previewRecording', { task, driver: 'hand' })).problems.driver).toContain('own screen');
  const refused = await post('startRecording', { task, driver: 'agent', command: joinCommand([process.execPath]) });
  expect((await refused.json()).error).toContain('uses your own screen');
  expect(await call('jobs')).toEqual([]);
});

test('a recording is stopped, a replay is cancelled, and the last job ends with the server, leaving nothing', async () => {
  const { workspace, server, call, catalog } = await emptyLab();
  const leftovers = watchLeftovers();
  for (const [name, value] of Object.entries(leftovers.env)) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
  const command = joinCommand(workspace.script('setInterval(() => {}, 1000)'));
  const setup = { task: workspace.task('<p>Hello'), driver: 'agent', command, folder: workspace.folder };
  const reaches = (state: string) => expect.poll(async () => (await call('jobs'))[0].state).toBe(state);

  const { id, run } = await call('startRecording', setup);
  await reaches('running');
  expect((await call('watchJob', { job: id })).frame).toMatch(/^\/9j\//);
  await call('stopJob', { job: id });
  await reaches('ended');
  expect(catalog.run(run)!.outcome).toBe('interrupted');
  expect((await call('taskChoices')).recent).toMatchObject([
    { id: 'sample', agent: { command, folder: workspace.folder } },
  ]);

  const replay = await call('startReplay', { run, mode: 'cassette', timeout: '90s' });
  await call('stopJob', { job: replay.id });
  await reaches('ended');
  const campaign = catalog.campaign(replay.campaign.id)!;
  expect(campaign).toMatchObject({ planned: 20, running: false, valid: 0 });
  expect(campaign.runs[0]).toMatchObject({ outcome: 'interrupted', timeoutMs: 90_000 });

  const last = await call('startRecording', setup);
  await reaches('running');
  await server.close();
  expect(catalog.run(last.run)!.outcome).toBe('interrupted');
  // The reaper, which this process started with the same variables, stays for as long as the process does.
  await expect.poll(() => leftovers.list()).toEqual([expect.stringMatching(/^process/)]);
});

test('an iPhone is driven by hand: taps, text, a swipe by the wheel, and Home', async () => {
  const { workspace, call, catalog } = await emptyLab();
  const { url: wda } = await startStandInWda();
  const task = workspace.write(
    'ios.json',
    JSON.stringify({ surface: 'mobile', instruction: 'Go.', start: { wda, app: APP }, settle: '50ms' }),
  );
  const { id: job, run } = await call('startRecording', { task, driver: 'hand' });
  await expect.poll(async () => (await call('jobs'))[0].state).toBe('running');
  const press = (key: string, text?: string) => ({ kind: 'press', key, text });
  const inputs = [
    { kind: 'pointer', phase: 'down', x: 100, y: 120, at: 0 },
    { kind: 'pointer', phase: 'up', x: 102, y: 121, at: 80 },
    ...[press('h', 'h'), press('é', 'é'), press('Backspace')],
    { kind: 'wheel', x: 200, y: 700, dx: 0, dy: 240 },
    press('GoHome'),
  ];
  expect(await call('drive', { job, inputs })).toEqual({});
  expect(await call('drive', { job, inputs: [press('GoBack')] })).toEqual({ problem: 'iOS has no such key' });
  await call('finishJob', { job });
  await expect.poll(() => catalog.run(run)?.outcome).toBe('unjudged');
  expect(catalog.run(run)!.actions.map(describeAction)).toEqual([
    "click textbox 'New note'",
    `type "hé" into textbox 'New note'`,
    "key Backspace in textbox 'New note'",
    'drag an unnamed list',
    "key GoHome in window 'Notes'",
  ]);
});
