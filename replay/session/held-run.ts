import { spawn, type ChildProcess } from 'node:child_process';
import { LabFault } from '../../core/errors.ts';
import type { Run } from '../../core/run.ts';
import { inPackage } from '../../recorder/package-root.ts';
import type { Pointers } from '../../recorder/taps/event-tap.ts';
import type { FromHolder, SessionPlan, ToHolder } from './messages.ts';

export interface RunEnd {
  run?: Run;
  /** Why there is no run, or why it is invalid. */
  problem?: string;
}

/** A run that another process holds. That process ends the run and itself when this one goes, so no scope owns it. */
export class HeldRun {
  /** Rejects with a `LabFault` where the surface does not open. */
  readonly opened: Promise<{ id: string; pointers: Pointers }>;
  readonly ended: Promise<RunEnd>;
  private readonly holder: ChildProcess;

  constructor(plan: SessionPlan) {
    const holder = (this.holder = spawn(process.execPath, [inPackage('dist/engine/session-holder.js')], {
      detached: true,
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
      windowsHide: true,
    }));
    this.ended = new Promise((resolve) => {
      let end: RunEnd | undefined;
      holder.on('message', (message: FromHolder) => {
        if (message.type === 'ended') end = { run: message.run, problem: message.run?.problem ?? undefined };
        else if (message.type === 'failed') end = { problem: message.message };
      });
      holder.on('error', ({ message }) => resolve({ problem: message }));
      holder.on('close', (code, signal) =>
        resolve(end ?? { problem: `The process that held the run ended (${signal ?? `exit ${code}`}).` }),
      );
    });
    this.opened = new Promise((resolve, reject) => {
      holder.on('message', (message: FromHolder) => message.type === 'opened' && resolve(message));
      void this.ended.then(({ problem }) => reject(new LabFault(problem ?? 'The session ended before its run began.')));
    });
    this.tell({ type: 'open', plan });
  }

  /** A holder that has ended has no use for it. */
  tell(message: ToHolder): void {
    this.holder.send(message, () => {});
  }
}
