import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { onTestFinished } from 'vitest';
import { processTable } from '../../recorder/process/process-table.ts';

/** Gives a lab a temporary folder of its own, and lists what it has left there or left running. */
export function watchLeftovers() {
  // Short, since Chromium puts a socket in it.
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 't'));
  onTestFinished(() => fs.rmSync(folder, { recursive: true, force: true }));
  const variable = `LEFTOVER_${path.basename(folder)}`;
  // Chromium writes over its environment, but names its profile among its arguments.
  const namesFolder = (pid: number) => {
    try {
      return fs.readFileSync(`/proc/${pid}/cmdline`, 'latin1').includes(folder);
    } catch {
      return false;
    }
  };
  return {
    env: { TMPDIR: folder, [variable]: '1' },
    list: () => [
      ...processTable()
        .filter((entry) => entry.hasVariable(variable) || namesFolder(entry.pid))
        .map(({ pid }) => `process ${pid}`),
      ...fs.readdirSync(folder),
    ],
  };
}
