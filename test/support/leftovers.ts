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
  const namesFolder = (pid: number) => read(`/proc/${pid}/cmdline`).includes(folder);
  return {
    env: { TMPDIR: folder, [variable]: '1' },
    /** X keeps these in a folder of its own, whatever TMPDIR says. */
    displaySockets() {
      const displays = processTable().flatMap((entry) => {
        const environment = entry.hasVariable(variable) ? read(`/proc/${entry.pid}/environ`) : '';
        return /(?:^|\0)DISPLAY=:(\d+)/.exec(environment)?.[1] ?? [];
      });
      const files = [...new Set(displays)].filter((number) => !process.env.DISPLAY?.startsWith(`:${number}`));
      return files
        .map((number) => `/tmp/.X11-unix/X${number}`)
        .map((file) => ({ file, made: fs.statSync(file).ctimeMs }));
    },
    list: () => [
      ...processTable()
        .filter((entry) => entry.hasVariable(variable) || namesFolder(entry.pid))
        .map(({ pid }) => `process ${pid}`),
      ...fs.readdirSync(folder),
    ],
  };
}

function read(file: string) {
  try {
    return fs.readFileSync(file, 'latin1');
  } catch {
    return '';
  }
}
