import { InputError } from '../core/errors.ts';
import type { RunEvent } from '../core/events.ts';
import type { Fault } from '../core/faults.ts';
import { refusalOf } from '../core/faults/places.ts';
import { withoutAgent } from '../core/faults/triggers.ts';
import type { Mode } from '../core/run.ts';
import type { Task } from '../core/task.ts';

export interface FaultOptions {
  /** Added to those of the task, or of the source run. */
  faults?: Fault[];
  /** Leaves out those of the task, or of the source run. */
  dropFaults?: boolean;
}

/** A run's faults, or an `InputError` for one that it cannot have. */
export function planFaults(
  task: Task,
  mode: Mode,
  { faults: added = [], dropFaults }: FaultOptions,
  source?: { faults: Fault[] | undefined; events: readonly RunEvent[] },
): Fault[] {
  const fitted = (faults: Fault[]): Fault[] =>
    mode === 'actions' && source ? withoutAgent(faults, source.events) : faults;
  const inherited = dropFaults ? [] : fitted((source ?? task).faults ?? []);
  for (const fault of [...inherited, ...added]) {
    const refusal = refusalOf(fault, task, mode);
    if (refusal) throw new InputError(refusal);
  }
  return [...inherited, ...fitted(added)];
}
