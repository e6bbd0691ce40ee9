import type { ChildProcess, SpawnOptions } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import spawn from 'cross-spawn';
import { endTree, type Tree } from './end-tree.ts';
import { linuxStatus } from './owner.ts';
import { tellReaper } from './reaper.ts';

export interface Exit {
  code: number | null;
  signal: string | null;
  /** Why it could not be started. */
  error?: Error;
}

export interface OwnedProcess {
  child: ChildProcess;
  exited: Promise<Exit>;
  /** Ends it and everything that it started. */
  end(graceMs?: number): Promise<void>;
}

/** Owns processes, temporary folders and listeners, so that none outlives it, even if the lab is killed. */
export class Scope {
  private readonly endings: (() => Promise<void> | void)[] = [];
  private closed = false;

  /** Runs at `close`, before whatever was added earlier. What abandoned work adds after that is ended at once. */
  defer(ending: () => Promise<void> | void): void {
    this.endings.push(ending);
    if (this.closed) queueMicrotask(() => void this.close());
  }

  spawn(program: string, args: string[], options: SpawnOptions): OwnedProcess {
    const tree: Tree = { mark: `FAILLAB_TREE_${randomBytes(8).toString('hex')}` };
    tellReaper({ key: tree.mark, leftover: { tree } });
    const child = spawn(program, args, {
      ...options,
      env: { ...(options.env ?? process.env), [tree.mark]: '1' },
      detached: process.platform !== 'win32',
      windowsHide: true,
    });
    if (child.pid) Object.assign(tree, { pid: child.pid, started: linuxStatus(child.pid)?.started });
    tellReaper({ key: tree.mark, leftover: { tree } });

    const exited = new Promise<Exit>((resolve) => {
      child.on('exit', (code, signal) => resolve({ code, signal }));
      child.on('error', (error) => resolve({ code: null, signal: null, error }));
    });
    let ending: Promise<void> | undefined;
    const end = (graceMs = 0): Promise<void> =>
      (ending ??= endTree(tree, graceMs).then(() => tellReaper({ key: tree.mark })));
    this.defer(end);
    return { child, exited, end };
  }

  tempFolder(): string {
    const folder = path.join(os.tmpdir(), `faillab-${randomBytes(5).toString('hex')}`);
    tellReaper({ key: folder, leftover: { folder } });
    fs.mkdirSync(folder, { mode: 0o700 });
    this.defer(async () => {
      await fs.promises.rm(folder, { recursive: true, force: true, maxRetries: 5 });
      tellReaper({ key: folder });
    });
    return folder;
  }

  /** Every ending runs, whichever fail. Resolves to their errors. */
  async close(): Promise<unknown[]> {
    const errors: unknown[] = [];
    for (let ending = this.endings.pop(); ending; ending = this.endings.pop()) {
      try {
        await ending();
      } catch (error) {
        errors.push(error);
      }
    }
    this.closed = true;
    return errors;
  }
}

/** Keeps the end of what a stream says, for an error message. */
export function tailOf(stream: NodeJS.ReadableStream | null, length = 2000): () => string {
  let tail = '';
  stream?.setEncoding('utf8').on('data', (text: string) => (tail = (tail + text).slice(-length)));
  return () => tail.trim();
}
