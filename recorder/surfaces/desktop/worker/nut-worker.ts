import { LabFault } from '../../../../core/errors.ts';
import { inPackage } from '../../../package-root.ts';
import { tailOf, type OwnedProcess, type Scope } from '../../../process/scope.ts';
import { within } from '../../../waiting.ts';
import type { Requests, Response } from './protocol.ts';

const RELEASE_PATIENCE_MS = 2000;

/** nut-js binds a process to one display, and ends it when that display goes. So each run has a process for it. */
export class NutWorker {
  private readonly process: OwnedProcess;
  private readonly ended: Promise<Response>;
  private readonly waiting = new Map<number, (response: Response) => void>();
  private sent = 0;

  constructor(env: NodeJS.ProcessEnv, scope: Scope) {
    this.process = scope.spawn(process.execPath, [inPackage('dist/engine/desktop-worker.js')], {
      env: { ...process.env, ...env },
      stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
    });
    const { child, exited } = this.process;
    const errors = tailOf(child.stderr, 600);
    child.on('message', (response: Response) => this.waiting.get(response.id)?.(response));
    this.ended = exited.then(({ code, signal }) => {
      throw new LabFault(`The process that drives the desktop ended (${signal ?? `exit ${code}`}). ${errors()}`.trim());
    });
    this.ended.catch(() => {});
    scope.defer(
      async () =>
        void (await within(
          RELEASE_PATIENCE_MS,
          this.ask('release', {}).catch(() => {}),
        )),
    );
  }

  /** Throws a `LabFault` if the worker has ended, and a plain error if it could not do what was asked. */
  async ask<K extends keyof Requests>(name: K, options: Parameters<Requests[K]>[0]): Promise<ReturnType<Requests[K]>> {
    const id = ++this.sent;
    const answered = new Promise<Response>((resolve) => this.waiting.set(id, resolve));
    this.process.child.send({ id, name, options }, () => {});
    const { result, error } = await Promise.race([answered, this.ended]).finally(() => this.waiting.delete(id));
    if (error !== undefined) throw new Error(error);
    return result as ReturnType<Requests[K]>;
  }
}
