import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import type { Readable } from 'node:stream';
import { findElectron } from '../../cli/electron-binary.ts';
import { inPackage } from '../../recorder/package-root.ts';
import { onPath } from '../../recorder/programs.ts';

const needsXvfb = process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY;

/** The Electron binary to test, or why there can be no window here. */
export function electronForTests(): { binary: string; lacking?: undefined } | { binary?: undefined; lacking: string } {
  if (needsXvfb && !onPath('Xvfb')) return { lacking: 'there is no display and no Xvfb' };
  const installed = findElectron();
  if (installed) return { binary: installed };
  const supplier = inPackage('..', 'shared', 'tools', 'electron-runtime');
  if (!fs.existsSync(supplier)) return { lacking: 'there is no Electron binary; `npx install-electron` downloads it' };
  return { binary: path.join(execFileSync(supplier, { encoding: 'utf8' }).trim(), 'electron') };
}

/** The machine's display, or else a private one. */
export async function openDisplay() {
  if (!needsXvfb) return { env: {}, close: async () => {} };
  const xvfb = spawn('Xvfb', ['-displayfd', '3', '-nolisten', 'tcp', '-noreset', '-screen', '0', '1440x940x24'], {
    stdio: ['ignore', 'ignore', 'ignore', 'pipe'],
  });
  const exited = once(xvfb, 'exit');
  const [number] = await once(xvfb.stdio[3] as Readable, 'data');
  return {
    env: { DISPLAY: `:${String(number).trim()}` },
    async close() {
      xvfb.kill();
      await exited;
    },
  };
}
