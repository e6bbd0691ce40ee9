import { expect, test } from 'vitest';
import { joinCommand } from '../../../core/join-command.ts';
import { judged, storeRun } from '../stored-runs.ts';
import { emptyLab } from './empty-lab.ts';

const PAID = {
  type: 'network',
  method: 'POST',
  url: 'https://pay.invalid/charge',
  kind: 'Fetch',
  durationMs: 1,
} as const;

test("a replay's world is checked field by field, and a live site is not replayed unasked", async () => {
  const { workspace, call, post } = await emptyLab();
  const run = storeRun(workspace.lab, 'pay', [PAID, ...judged(false)], { taskFile: workspace.write('index.html', '') });
  const typed = { mode: 'live', pinClock: 'noon', pinRandom: '-1', liveFrom: '2', faults: 'overlay\r\nnonsense' };
  const { problems } = await call('previewReplay', { run, ...typed, command: joinCommand([process.execPath]) });
  expect(Object.keys(problems).sort()).toEqual(['faults', 'liveFrom', 'pinClock', 'pinRandom']);
  expect(JSON.stringify(problems)).not.toContain('--');

  expect((await call('previewReplay', { run, count: '5' })).liveWarning).toMatch(/pay.invalid.*5 times/);
  expect((await call('previewReplay', { run, network: 'recorded' })).liveWarning).toBeUndefined();
  expect((await (await post('startReplay', { run })).json()).error).toContain('live site');
  expect(await call('jobs')).toEqual([]);
});
