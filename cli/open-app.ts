import { once } from 'node:events';
import open from 'open';
import { messageOf } from '../core/errors.ts';
import type { EngineMessage } from '../core/window-bridge.ts';
import type { Lab } from '../recorder/store/lab.ts';
import { startServer, type AppServer } from '../server/server.ts';
import { showWindow, windowLaunch } from './show-window.ts';

export interface OpenAppOptions {
  lab: Lab;
  /** Such as `#/runs/ID` or `/campaigns/ID`. */
  route?: string;
  port?: number;
  prefer: 'electron' | 'browser';
  say(this: void, line: string): void;
  /** Called once: with null where nothing was served, since the lab's open window took over. */
  onUrl?(url: string | null): void;
  signal: AbortSignal;
}

/** Serves the lab and shows it in the best place there is. Resolves when the window is closed or the signal aborts. */
export async function openApp(options: OpenAppOptions): Promise<void> {
  const { lab, port, prefer, say, signal } = options;
  if (signal.aborted) return;
  const route = options.route && `#/${options.route.replace(/^#?\/?/, '')}`;
  let server: Promise<AppServer> | undefined;
  let address: Promise<string> | undefined;
  const serve = (): Promise<string> =>
    (address ??= (server = startServer({ lab, port })).then(({ url }) => {
      options.onUrl?.(url + (route ?? ''));
      return url + (route ?? '');
    }));
  try {
    if (!hasDisplay())
      say('There is no display, so no window opens. From another machine, forward the port with ssh -L.');
    else {
      if (prefer === 'electron') {
        const obstacle = await showWindow({ launch: windowLaunch(lab.folder, route), serve, say, signal });
        if (obstacle === undefined && !server) options.onUrl?.(null);
        if (obstacle === undefined || signal.aborted) return;
        say(`${obstacle} Opening the app in your browser.`);
      }
      await open(await serve()).catch((error: unknown) => say(`The browser did not open: ${messageOf(error)}`));
    }
    say(`Failure Lab is at ${await serve()} (Ctrl-C stops it)`);
    if (!signal.aborted) await once(signal, 'abort');
  } finally {
    await (await server)?.close();
  }
}

/** The engine that a window starts when its first has died. It ends when the window does. */
export async function serveParentWindow(lab: Lab, signal: AbortSignal): Promise<void> {
  const tell = (message: EngineMessage): void => void (process.connected && process.send?.(message, () => {}));
  const server = await startServer({ lab });
  tell({ url: server.url });
  if (process.connected && !signal.aborted) await Promise.race([once(process, 'disconnect'), once(signal, 'abort')]);
  tell('quit');
  await server.close();
  if (process.connected) process.disconnect();
}

function hasDisplay(): boolean {
  if (process.platform === 'darwin' || process.platform === 'win32') return true;
  return Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);
}
