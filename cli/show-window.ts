import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { messageOf } from '../core/errors.ts';
import type { EngineMessage, WindowLaunch, WindowMessage } from '../core/window-bridge.ts';
import { inPackage } from '../recorder/package-root.ts';
import { findElectron } from './electron-binary.ts';

export interface WindowOptions {
  launch: WindowLaunch;
  /** Resolves to the app's address. It is called only once this is known to be the lab's only window. */
  serve(this: void): Promise<string>;
  say(this: void, line: string): void;
  signal: AbortSignal;
}

const START_LIMIT_MS = 60_000;
const LAST_WORDS_MS = 1000;

export function windowLaunch(lab: string, route?: string): WindowLaunch {
  return {
    lab: realPath(lab),
    engine: [process.execPath, inPackage('bin', 'faillab.js'), 'app', '--for-window', '--dir', lab],
    route,
  };
}

/** One name for a folder however it is reached, even before it exists. */
function realPath(place: string): string {
  const parent = path.dirname(place);
  if (fs.existsSync(place)) return fs.realpathSync(place);
  return parent === place ? place : path.join(realPath(parent), path.basename(place));
}

/** Resolves once Electron has ended: to why, if it never showed the app. */
export async function showWindow({ launch, serve, say, signal }: WindowOptions): Promise<string | undefined> {
  const binary = findElectron();
  if (!binary) {
    const override = process.env.ELECTRON_OVERRIDE_DIST_PATH;
    return override
      ? `ELECTRON_OVERRIDE_DIST_PATH is set to ${override}, which holds no Electron binary.`
      : 'The Electron binary is not installed (`npx install-electron` downloads it).';
  }
  const asRoot = process.getuid?.() === 0;
  if (asRoot) say("Warning: as root, Electron starts only without Chromium's sandbox. Open only recordings you trust.");

  // An editor's terminal may have set ELECTRON_RUN_AS_NODE.
  const env = {
    ...process.env,
    FAILLAB_WINDOW: JSON.stringify(launch),
    FAILLAB_APP_URL: undefined,
    ELECTRON_RUN_AS_NODE: undefined,
  };
  const args = [...(asRoot ? ['--no-sandbox'] : []), inPackage('dist', 'electron', 'main.cjs')];
  // The address goes by the channel, since it holds the secret. The channel also closes if this process is killed.
  const electron = spawn(binary, args, { env, stdio: ['ignore', 'ignore', 'pipe', 'ipc'] });
  const tell = (message: EngineMessage): void => void electron.send(message, () => {});

  const closed = new Promise((resolve) => electron.once('close', resolve));
  let shown = false;
  let stderr = '';
  const stop = (): void => void (shown && electron.connected ? tell('quit') : electron.kill('SIGKILL'));
  const limit = setTimeout(stop, START_LIMIT_MS);
  signal.addEventListener('abort', stop);
  if (signal.aborted) stop();
  electron.stderr?.on('data', (chunk: Buffer) => (stderr = (stderr + chunk.toString()).slice(-4000)));
  electron.on('message', (given) => {
    const message = given as WindowMessage;
    if (message === 'ready') return void serve().then((url) => tell({ url }), stop);
    shown = true;
    clearTimeout(limit);
    if (message === 'shown') say('Failure Lab is open. Close its window or press Ctrl-C to stop.');
    else say('This lab already has a window, which has come to the front.');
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
