import { parseDuration } from '../duration.ts';
import { ofType, type RunEvent } from '../events.ts';
import { valueOf } from '../faults.ts';

/**
 * A run's events as its model would have it: without the calls that a fault answered, or held until the agent gave up,
 * and with each other reply no later than the model made it. A cassette is made of these.
 */
export function withoutModelFaults(events: readonly RunEvent[]): readonly RunEvent[] {
  const heldMs = new Map<number, number>();
  for (const { request, fault } of ofType(events, 'fault')) {
    const ms = fault.kind === 'slow-model' ? (parseDuration(valueOf(fault)) ?? 0) : Infinity;
    if (request !== undefined) heldMs.set(request, (heldMs.get(request) ?? 0) + ms);
  }
  if (heldMs.size === 0) return events;
  const answeredAt = new Map(ofType(events, 'model.response').map(({ request, t }) => [request, t]));
  const gone = new Set<number>();
  const shifted = events.map((event) => {
    const held = event.type === 'model.request' && heldMs.get(event.id);
    if (!held) return event;
    if (held === Infinity || answeredAt.get(event.id) === undefined) gone.add(event.id);
    return { ...event, t: event.t + held };
  });
  for (const { request, source, cutOffBy } of ofType(events, 'model.response'))
    if (heldMs.has(request) && source === 'lab' && cutOffBy === 'agent') gone.add(request);
  return shifted.filter((event) => !gone.has(event.type === 'model.response' ? event.request : event.id));
}
