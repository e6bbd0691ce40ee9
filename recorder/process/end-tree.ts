import { spawnSync } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { processTable, type ProcessEntry } from './process-table.ts';

/** A process that the lab started in a session of its own, and all that came of it. */
export interface Tree {
  /** The name of a variable that its members inherit, which finds those that have left the session. */
  mark: string;
  pid?: number;
  started?: string;
}

const KILL_PATIENCE_MS = 5000;

/** Asks every member to end, and after the grace period kills those that have not. */
export async function endTree(tree: Tree, graceMs: number): Promise<void> {
  if (process.platform === 'win32') {
    if (tree.pid) spawnSync('taskkill', ['/pid', String(tree.pid), '/t', '/f'], { stdio: 'ignore' });
    return;
  }
  const began = performance.now();
  // Remembered, since a member whose parent has just ended may no longer be traceable.
  const asked = new Set<string>();
  for (let members = membersOf(tree, asked); members.length > 0; members = membersOf(tree, asked)) {
    const elapsed = performance.now() - began;
    if (elapsed > graceMs + KILL_PATIENCE_MS) return;
    for (const member of members) {
      if (elapsed >= graceMs) signal(member.pid, 'SIGKILL');
      else if (!asked.has(keyOf(member))) signal(member.pid, 'SIGTERM');
      asked.add(keyOf(member));
    }
    await sleep(25);
  }
}

function membersOf({ mark, pid, started }: Tree, known: Set<string>): ProcessEntry[] {
  const table = processTable();
  const idReused = table.some((entry) => entry.pid === pid && entry.started !== started);
  const older = (entry: ProcessEntry): boolean => Number(entry.started) < Number(started);
  const members = new Set(
    table.filter(
      (entry) =>
        (entry.leader === pid && !idReused) || known.has(keyOf(entry)) || (!older(entry) && entry.hasVariable(mark)),
    ),
  );
  // A set's iterator also visits what is added on the way, so this reaches every generation.
  for (const member of members) for (const entry of table) if (entry.parent === member.pid) members.add(entry);
  return [...members];
}

function keyOf({ pid, started }: ProcessEntry): string {
  return `${pid}@${started}`;
}

function signal(pid: number, name: NodeJS.Signals): void {
  try {
    process.kill(pid, name);
  } catch {
    // It has ended since the table was read.
  }
}
