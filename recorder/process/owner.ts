import fs from 'node:fs';
import os from 'node:os';
import { codeOf } from '../../core/errors.ts';
import type { Owner } from '../../core/run.ts';

export function thisProcess(): Owner {
  return { host: os.hostname(), pid: process.pid, started: linuxStatus(process.pid)?.started };
}

/** Whether it is known to have ended. Of another machine's process nothing is known. */
export function isGone({ host, pid, started }: Owner): boolean {
  if (host !== os.hostname()) return false;
  if (started !== undefined) {
    // Process ids are used again, so the start time must match too.
    const status = linuxStatus(pid);
    return !status || status.zombie || status.started !== started;
  }
  try {
    process.kill(pid, 0);
    return false;
  } catch (error) {
    return codeOf(error) === 'ESRCH';
  }
}

export interface LinuxStatus {
  zombie: boolean;
  parent: number;
  session: number;
  started: string;
}

export function linuxStatus(pid: number): LinuxStatus | undefined {
  try {
    const stat = fs.readFileSync(`/proc/${pid}/stat`, 'latin1');
    // The name in brackets may hold anything; proc(5)'s third field follows it.
    const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    return {
      zombie: fields[0] === 'Z',
      parent: Number(fields[1]),
      session: Number(fields[3]),
      started: fields[19] ?? '',
    };
  } catch {
    return undefined;
  }
}
