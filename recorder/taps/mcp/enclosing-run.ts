import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { LOOPBACK } from '../../loopback.ts';
import { linuxStatus } from '../../process/owner.ts';
import { pointersSchema, type Pointers } from '../event-tap.ts';

const PATIENCE_MS = 10_000;
const RUN_URL = /(?:^|[\0 ])FAILLAB_URL=([^\0\s]+)/;

/**
 * The open run that this process is part of. MCP's SDKs give a server only a few variables such as PATH, so where
 * `FAILLAB_URL` is gone it is looked for in the environment that each ancestor was started with.
 */
export async function findEnclosingRun(): Promise<{ url: string; pointers: Pointers } | undefined> {
  for (const url of runUrls()) {
    const pointers = await pointersAt(url);
    if (pointers) return { url, pointers };
  }
  return undefined;
}

/** Nearest first. */
function* runUrls(): Generator<string> {
  if (process.env.FAILLAB_URL) yield process.env.FAILLAB_URL;
  const seen = new Set([0]);
  for (let pid = process.ppid; !seen.has(pid);) {
    seen.add(pid);
    const { parent, environment } = describeProcess(pid);
    const url = RUN_URL.exec(environment)?.[1];
    if (url) yield url;
    pid = parent;
  }
}

/** Another user's environment cannot be read, and on Windows none can. */
function describeProcess(pid: number): { parent: number; environment: string } {
  const parent = linuxStatus(pid)?.parent ?? 0;
  try {
    if (process.platform === 'linux') return { parent, environment: fs.readFileSync(`/proc/${pid}/environ`, 'utf8') };
    if (process.platform === 'darwin') {
      const line = execFileSync('/bin/ps', ['-Eww', '-o', 'ppid=,command=', '-p', String(pid)], { encoding: 'utf8' });
      return { parent: parseInt(line) || 0, environment: line };
    }
  } catch {
    // Those above it may still be readable.
  }
  return { parent, environment: '' };
}

/** Undefined where the run has ended, or the address is not a run's. */
async function pointersAt(url: string): Promise<Pointers | undefined> {
  try {
    if (new URL(url).hostname !== LOOPBACK) return undefined;
    const response = await fetch(`${url}/surface`, { signal: AbortSignal.timeout(PATIENCE_MS) });
    return pointersSchema.parse(await response.json());
  } catch {
    return undefined;
  }
}
