import { setTimeout as sleep } from 'node:timers/promises';
import { LabFault, messageOf } from '../../../../core/errors.ts';
import { AccessibilityBus } from '../../../../tasks/linux-desktop/atspi/bus.ts';
import type { XAddress, XConnection } from '../../../../tasks/linux-desktop/x11/connection.ts';
import type { Desktop, DesktopLogs } from '../desktop.ts';
import { atspiTrees, noTrees } from '../reading.ts';
import { NutWorker } from '../worker/nut-worker.ts';
import { Clipboard } from './clipboard.ts';
import { openDisplay } from './display.ts';
import { InputWatcher } from './input-watcher.ts';
import { WindowWatcher } from './window-watcher.ts';

export interface X11Display {
  address: XAddress;
  env: Record<string, string>;
  appEnv: NodeJS.ProcessEnv;
  isPrivate: boolean;
  /** Whether to record all input, where the server can. */
  passive: boolean;
}

const MANAGER_PATIENCE_MS = 60_000;

/** Starts to watch an X display's windows, input and accessibility trees. */
export async function watchX11(display: X11Display, logs: DesktopLogs): Promise<Desktop> {
  const { address, env, appEnv, isPrivate } = display;
  const { layouts, inputs, sink, scope, signal } = logs;
  const x = await openDisplay(address, scope);
  void x.closed.then(() => logs.onLoss(`the X server ${address.display} has gone`));

  const [bus] = await Promise.all([openBus(display, logs), isPrivate && windowManagerReady(x, signal)]);
  const windows = new WindowWatcher(x, layouts, sink);
  await windows.start();
  const canRecord = display.passive && (await x.extension('record').then(Boolean, () => false));
  // The user's own clipboard may hold a password.
  const clipboard = isPrivate ? new Clipboard(x) : undefined;
  const watcher = canRecord ? new InputWatcher({ x, windows, clipboard, layouts, inputs, sink }) : undefined;
  await watcher?.start(address, scope);

  let worker: Promise<NutWorker> | undefined;
  const startWorker = async (): Promise<NutWorker> => {
    const started = new NutWorker(env, scope);
    await started.ask('open', { x11: address, isPrivate });
    return started;
  };
  const reachable = typeof bus !== 'string';
  return {
    size: x.size,
    privateAddress: isPrivate ? address : undefined,
    env: {
      ...env,
      DISPLAY_NUM: /:(\d+)/.exec(address.display)?.[1] ?? '',
      ...(reachable && { AT_SPI_BUS_ADDRESS: bus.address }),
    },
    appEnv,
    passive: canRecord,
    readTrees: reachable ? atspiTrees(bus, !isPrivate) : noTrees(bus),
    onSignal: (listener) => (reachable ? bus.onSignal(listener) : undefined),
    async catchUp() {
      await watcher?.catchUp();
      await windows.catchUp();
    },
    worker: () => (worker ??= startWorker()),
  };
}

/** The bus, or why there is none. */
async function openBus({ env }: X11Display, { scope }: DesktopLogs): Promise<AccessibilityBus | string> {
  const session = env.DBUS_SESSION_BUS_ADDRESS;
  if (!session) return 'there is no session bus, since DBUS_SESSION_BUS_ADDRESS is not set';
  try {
    const bus = await AccessibilityBus.open(session, (close) => scope.defer(close));
    await bus.register();
    return bus;
  } catch (error) {
    return `AT-SPI could not be started (${messageOf(error)}). Run \`faillab doctor\``;
  }
}

/** A window that opens before the window manager has laid out the screen would be placed differently. */
async function windowManagerReady(x: XConnection, signal: AbortSignal): Promise<void> {
  const deadline = performance.now() + MANAGER_PATIENCE_MS;
  while ((await x.numbers(x.root, '_NET_WORKAREA')).length === 0) {
    if (performance.now() > deadline)
      throw new LabFault('openbox did not take charge of the display. Run `faillab doctor`.');
    await sleep(20, undefined, { signal });
  }
}
