import { actionsOf } from '../../core/actions.ts';
import type { RunEvent } from '../../core/events.ts';
import type { Input } from '../../core/input.ts';

/**
 * How many actions a run under way has begun, with `next` as its next input. Hits come late, so they cannot say where
 * one typed string ends and another begins: an input that moves the focus does.
 */
export function countActions(events: readonly RunEvent[], next?: Input): number {
  const t = events.reduce((latest, event) => Math.max(latest, event.t), 0);
  const coming: RunEvent[] = next ? [{ id: events.length + 1, t, type: 'input', input: next, via: 'device' }] : [];
  let focusings = 0;
  const known = [...events, ...coming].flatMap((event): RunEvent[] => {
    if (event.type !== 'input') return event.type === 'model.request' || event.type === 'tool.call' ? [event] : [];
    if (event.input.kind === 'focus') focusings++;
    return [{ ...event, window: String(focusings) }];
  });
  return actionsOf(known).length;
}
