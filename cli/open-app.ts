import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import open from 'open';
import { messageOf } from '../core/errors.ts';
import { inPackage } from '../recorder/package-root.ts';
import type { Lab } from '../recorder/store/lab.ts';
import { startServer } from '../server/server.ts';
import { findElectron } from './electron-binary.ts';

export interface OpenAppOptions {
  lab: Lab;
  /** Such as `#/runs/ID` or `/campaigns/ID`. */
  route?: string;
  port?: number;
  prefer: 'electron' | 'browser';
  say(this: void, line: string): void;
  onUrl?(url: string): void;
  signal: AbortSignal;
}

const START_LIMIT_MS = 60_000;
const LAST_WORDS_MS = 1000;

/** Serves the lab and shows it in the best place there is. Resolves when the window is closed or the signal aborts. */
export async function openApp(options: OpenAppOptions): Promise<void> {
  const { lab, route, port, prefer, say, signal } = options;
  if (signal.aborted) return;
  const server = await startServer({ lab, port });
  try {
    const url = route ? `${server.url}#/${route.replace(/^#?\/?/, '')}` : server.url;
    options.onUrl?.(url);
    if (!hasDisplay())
      say('There is no display, so no window opens. From another machine, forward the port with ssh -L.');
    else {
      if (prefer === 'electron') {
        const obstacle = await showWindow(url, options);
        if (obstacle === undefined || signal.aborted) return;
        say(`${obstacle} Opening the app in your browser.`);
      }
      await open(url).catch((error: unknown) => say(`The browser did not open: ${messageOf(error)}`));
    }
    say(`Failure Lab is at ${url} (Ctrl-C stops it)`);
    if (!signal.aborted) await once(signal, 'abort');
  } finally {
    await server.close();
  }
}

function hasDisplay(): boolean {
  if (process.platform === 'darwin' || process.platform === 'win32') return true;
  return Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);
}

/** Resolves once Electron has ended: to why, if it never showed the app. */
async function showWindow(url: string, { say, signal }: OpenAppOptions): Promise<string | undefined> {
  const binary = findElectron();
  if (!binary) {
    const override = process.env.ELECTRON_OVERRIDE_DIST_PATH;
    return override
      ? `ELECTRON_OVERRIDE_DIST_PATH is set to ${override}, which holds no Electron binary.`
      : 'The Electron binary is not installed (`npx install-electron` downloads it).';
  }
  const asRoot = process.getuid?.() === 0;
  if (asRoot) say("Warning: as root, Electron starts only without Chromium's sandbox. Open only recordings you trust.");

  // Other users can read a process's arguments, and the URL holds the secret. An editor's terminal may have set
  // ELECTRON_RUN_AS_NODE.
  const env = { ...process.env, FAILLAB_APP_URL: url, ELECTRON_RUN_AS_NODE: undefined };
  const args = [...(asRoot ? ['--no-sandbox'] : []), inPackage('dist', 'electron', 'main.cjs')];
  // The channel brings word that the window is up, and closes if this process is killed.
  const electron = spawn(binary, args, { env, stdio: ['ignore', 'ignore', 'pipe', 'ipc'] });

  const closed = new Promise((resolve) => electron.once('close', resolve));
  let shown = false;
  let stderr = '';
  const stop = (): void => void (shown && electron.connected ? electron.disconnect() : electron.kill('SIGKILL'));
  const limit = setTimeout(stop, START_LIMIT_MS);
  signal.addEventListener('abort', stop);
  if (signal.aborted) stop();
  electron.stderr?.on('data', (chunk: Buffer) => (stderr = (stderr + chunk.toString()).slice(-4000)));
  electron.once('message', () => {
    shown = true;
    clearTimeout(limit);
    say('Failure Lab is open. Close its window or press Ctrl-C to stop.');
  });

  try {
    const [code, killedBy] = (await once(electron, 'exit')) as [number | null, string | null];
    const ending = killedBy ?? `exit code ${code}`;
    // Its last words may arrive after its exit; its helpers may hold the pipe for longer still.
    if (!shown) await Promise.race([closed, delay(LAST_WORDS_MS)]);
    if (!shown) return `Electron did not start (${complaintIn(stderr) ?? ending}).`;
    if (code !== 0 && !signal.aborted) say(`The window ended unexpectedly (${ending}).`);
    return undefined;
  } catch (error) {
    return `Electron did not start (${messageOf(error)}).`;
  } finally {
    clearTimeout(limit);
    signal.removeEventListener('abort', stop);
    electron.stderr?.destroy();
  }
}

function complaintIn(stderr: string): string | undefined {
  const lines = stderr.split('\n').filter((line) => line.trim());
  return (lines.find((line) => line.includes('FATAL')) ?? lines.at(-1))?.replace(/^\[.*?\] /, '').trim();
}
