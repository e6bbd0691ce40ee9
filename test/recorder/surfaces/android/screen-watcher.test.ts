import { expect, onTestFinished, test } from 'vitest';
import type { NewEvent } from '../../../../core/events.ts';
import { Scope } from '../../../../recorder/process/scope.ts';
import { InputLog } from '../../../../recorder/surfaces/mobile/android/input-log.ts';
import type { Reading } from '../../../../recorder/surfaces/mobile/reading.ts';
import { ScreenWatcher } from '../../../../recorder/surfaces/mobile/android/screen-watcher.ts';
import { effectsOf } from '../../../../recorder/taps/adb/effects.ts';

/** A device whose dumps end only when the test says, since a real one takes seconds over each. */
async function slowDevice(holdMs = 60_000) {
  const scope = new Scope();
  onTestFinished(async () => void (await scope.close()));
  const events: NewEvent[] = [];
  const sink = {
    now: () => performance.now(),
    fromEpoch: Number,
    emit: (event: NewEvent) => events.push(event),
    put: String,
    fault: expect.fail,
  };
  const dumps: ((reading: Reading) => void)[] = [];
  const watcher = new ScreenWatcher(() => new Promise((resolve) => dumps.push(resolve)), sink, scope);
  const log = new InputLog(watcher, sink, { holdMs, alwaysLook: false, doubleTapMs: 60_000, mayWipe: () => false });
  const show = async (name: string) => {
    await expect.poll(() => dumps.length).toBe(1);
    const box = { x: 0, y: 0, width: 9, height: 9 };
    dumps.pop()!({ activity: 'a/a.B', focus: '', viewport: box, overlays: [], tree: { role: 'button', name, box } });
  };
  watcher.frameCame(0);
  await Promise.all([watcher.afresh(new AbortController().signal), show('First')]);
  const send = async (script: string) => (await log.begin(effectsOf(script)))('');
  const hits = () => events.flatMap((event) => (event.type === 'hit' ? [event.target.name] : []));
  return { events, dumps, log, show, send, hits };
}

test("the agent's dump waits for the one under way, and the lab starts none during it", async () => {
  const { dumps, log, show, send, hits } = await slowDevice();
  await send('input tap 1 1');
  await expect.poll(() => dumps.length).toBe(1);
  const order: string[] = [];
  const turn = log.begin(effectsOf('uiautomator dump')).finally(() => order.push('agent'));
  await show('Second').then(() => order.push('lab'));
  const giveBack = await turn;
  expect(order).toEqual(['lab', 'agent']);

  await send('input tap 2 2');
  const held = send('input tap 3 3');
  expect(dumps).toEqual([]);
  giveBack('');
  await Promise.all([held, show('Third')]);
  expect(hits()).toEqual(['First', 'Second', 'Third']);
});

test('an input whose sender hangs up while it is held is not recorded as sent', async () => {
  const { events, log } = await slowDevice();
  await log.begin(effectsOf('input tap 1 1'), () => true);
  expect(events.slice(2)).toMatchObject([{ type: 'capture.missing', what: 'an input' }]);
});

test('a double tap is not held apart', async () => {
  const { send, hits } = await slowDevice();
  await send('input tap 1 1');
  await send('input tap 1 1');
  expect(hits()).toEqual(['First', 'First']);
});

test('an input that cannot wait any longer gets no stale target, and the gap is recorded', async () => {
  const { events, send, hits } = await slowDevice(20);
  await send('input tap 1 1');
  await send('input tap 2 2');
  expect(hits()).toEqual(['First']);
  expect(events.filter(({ type }) => type === 'capture.missing')).toMatchObject([{ what: 'the target of an input' }]);
  expect(events.findLast(({ type }) => type === 'snapshot')).not.toHaveProperty('tree');
});

test("inputs are not held while the agent's own automation server runs", async () => {
  const { events, dumps, log, send } = await slowDevice(600_000);
  await log.begin(effectsOf('am instrument -w io.appium.uiautomator2.server.test/Runner'));
  await send('input tap 1 1');
  await send('input tap 2 2');
  expect(dumps).toEqual([]);
  expect(events.at(-1)).toMatchObject({ reason: expect.stringContaining('automation server') });
});
