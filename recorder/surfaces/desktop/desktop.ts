import type { Size } from '../../../core/ui.ts';
import type { Signal } from '../../../tasks/linux-desktop/atspi/bus.ts';
import type { XAddress } from '../../../tasks/linux-desktop/x11/connection.ts';
import type { Scope } from '../../process/scope.ts';
import type { Sink } from '../../sink.ts';
import type { InputLog } from './input-log.ts';
import type { LayoutLog } from './layout.ts';
import type { ReadTrees } from './reading.ts';
import type { NutWorker } from './worker/nut-worker.ts';

/** Where a desktop reports what happens on it. */
export interface DesktopLogs {
  layouts: LayoutLog;
  inputs: InputLog;
  sink: Sink;
  scope: Scope;
  signal: AbortSignal;
  /** The desktop, or something that it cannot do without, has ended. */
  onLoss(why: string): void;
}

/** A screen that is being watched: a private display, or the user's own on any system. */
export interface Desktop {
  size: Size;
  /** Of a private display, which the lab may disturb. */
  privateAddress?: XAddress;
  /** What points the agent at it. */
  env: Record<string, string>;
  /** What the task's app gets. */
  appEnv: NodeJS.ProcessEnv;
  /** Whether input is seen as it happens, whoever sends it. */
  passive: boolean;
  readTrees: ReadTrees;
  onSignal(listener: (signal: Signal) => void): void;
  /** Resolves once the logs hold all that has happened so far. */
  catchUp: () => Promise<void>;
  /** Started at the first call. */
  worker(): Promise<NutWorker>;
}
