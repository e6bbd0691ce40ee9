import { actionsOf } from '../../core/actions.ts';
import { ofType, type RunEvent } from '../../core/events.ts';
import type { Fault } from '../../core/faults.ts';

/**
 * The id of the recorded event at which an `actions` replay begins a fault that is set before an action. If the
 * recording had such a fault in that pause, it begins at the same moment of it.
 */
export function cueOf({ kind, action: number }: Fault, source: readonly RunEvent[]): number | undefined {
  const actions = actionsOf(source);
  if (number === undefined || number > actions.length + 1) return undefined;
  const [previous, next] = [actions[number - 2], actions[number - 1]];
  const [start, exit] = [ofType(source, 'agent.start')[0], ofType(source, 'agent.exit')[0]];
  const [from, to] = [previous?.end ?? start?.t ?? 0, next?.start ?? exit?.t ?? 0];
  const recorded = ofType(source, 'fault').find(
    ({ fault, phase, t }) => fault.kind === kind && phase === 'start' && t >= from && t <= to,
  );
  return recorded?.id ?? next?.inputs[0] ?? exit?.id;
}
