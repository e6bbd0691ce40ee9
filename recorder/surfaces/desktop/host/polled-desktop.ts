import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../../../core/errors.ts';
import type { Desktop, DesktopLogs } from '../desktop.ts';
import { noTrees } from '../reading.ts';
import { NutWorker } from '../worker/nut-worker.ts';

const POLL_MS = 250;

/** The user's screen on macOS or Windows, where the lab sees only what nut-js can list. */
export async function pollDesktop(logs: DesktopLogs): Promise<Desktop> {
  const { layouts, sink, scope } = logs;
  const worker = new NutWorker({}, scope);
  const size = await worker.ask('open', { isPrivate: false });
  const catchUp = async (): Promise<void> => {
    const { windows, active } = await worker.ask('windows', {});
    const found = windows.map((window) => ({ ...window, program: '', shown: true }));
    layouts.add(sink.now(), found, active, []);
  };
  await catchUp();

  let open = true;
  scope.defer(() => void (open = false));
  const keepPolling = async (): Promise<void> => {
    for (await sleep(POLL_MS); open; await sleep(POLL_MS)) await catchUp();
  };
  keepPolling().catch((error: unknown) => logs.onLoss(messageOf(error)));
  return {
    size,
    env: {},
    appEnv: {},
    passive: false,
    readTrees: noTrees('the lab reads trees only on Linux, so inputs name only their window'),
    onSignal: () => {},
    catchUp,
    worker: () => Promise.resolve(worker),
  };
}
