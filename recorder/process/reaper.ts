import { spawn } from 'node:child_process';
import type { Socket } from 'node:net';
import { inPackage } from '../package-root.ts';
import type { Tree } from './end-tree.ts';

export type Leftover = { tree: Tree } | { folder: string } | { arrival: string };
/** With no leftover, the key is to be forgotten. */
export interface ReaperMessage {
  key: string;
  leftover?: Leftover;
}

let pipe: Socket | undefined;

/** Tells a process that outlives this one what to clear away, should this one be killed before it can. */
export function tellReaper(message: ReaperMessage): void {
  pipe ??= startReaper();
  pipe.write(`${JSON.stringify(message)}\n`);
}

function startReaper(): Socket {
  const reaper = spawn(process.execPath, [inPackage('dist/engine/reaper.js')], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
    windowsHide: true,
  });
  const stdin = reaper.stdin as Socket;
  // Without a reaper the lab still clears up after itself in every case but its own death.
  reaper.on('error', () => {}).unref();
  return stdin.on('error', () => {}).unref();
}
