import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { linuxStatus } from './owner.ts';

export interface ProcessEntry {
  pid: number;
  parent: number;
  /** Its session on Linux, its process group elsewhere. */
  leader: number;
  /** Tells it from a later process with the same id, where the system says. */
  started: string | undefined;
  hasVariable(name: string): boolean;
}

/** The living processes of a Linux or macOS machine. */
export function processTable(): ProcessEntry[] {
  return process.platform === 'linux' ? fromProc() : fromPs();
}

function fromProc(): ProcessEntry[] {
  return fs.readdirSync('/proc').flatMap((name) => {
    const pid = Number(name);
    const status = Number.isInteger(pid) ? linuxStatus(pid) : undefined;
    if (!status || status.zombie) return [];
    const hasVariable = (variable: string): boolean => {
      try {
        return fs.readFileSync(`/proc/${pid}/environ`).includes(`${variable}=`);
      } catch {
        return false;
      }
    };
    return [{ pid, parent: status.parent, leader: status.session, started: status.started, hasVariable }];
  });
}

function fromPs(): ProcessEntry[] {
  const columns = 'pid=,ppid=,pgid=,stat=,command=';
  const lines = execFileSync('ps', ['-axEww', '-o', columns], { encoding: 'utf8', maxBuffer: 1 << 28 }).split('\n');
  return lines.flatMap((line) => {
    const [pid, parent, leader, state] = line.trim().split(/\s+/, 4);
    if (!state || state.startsWith('Z')) return [];
    const hasVariable = (variable: string): boolean => line.includes(`${variable}=`);
    return [{ pid: Number(pid), parent: Number(parent), leader: Number(leader), started: undefined, hasVariable }];
  });
}
