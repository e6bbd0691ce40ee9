import { actionsOf, type Action } from './actions.ts';
import { byTime, ofType, type EventOf, type RunEvent } from './events.ts';

type Snapshot = EventOf<'snapshot'>;

/** The screen as it was when something began, and as it was left when the next thing began. */
interface Bracketed {
  before?: Snapshot;
  after?: Snapshot;
}

export interface StepAction extends Action, Bracketed {}

export interface Step extends Bracketed {
  /** From 1. */
  number: number;
  start: number;
  end: number;
  request?: EventOf<'model.request'>;
  response?: EventOf<'model.response'>;
  actions: StepAction[];
  /** Both tracks, in order of time. What precedes the first step is part of it. */
  events: RunEvent[];
}

/** A step is one model call and all that follows it; with no model traffic one tool call; with neither one action. */
export function stepsOf(events: readonly RunEvent[]): Step[] {
  const ordered = byTime(events);
  const snapshots = ofType(ordered, 'snapshot');
  const at = (t: number): Snapshot | undefined => snapshots[countUpTo(snapshots, t, (snapshot) => snapshot.t) - 1];
  const bare = actionsOf(ordered);
  const actions = bare.map((action, index): StepAction => {
    return { ...action, before: at(action.start), after: at(bare[index + 1]?.start ?? Infinity) };
  });

  const requests = ofType(ordered, 'model.request').filter((request) => request.dialect !== 'unknown');
  const responses = new Map(ofType(ordered, 'model.response').map((response) => [response.request, response]));
  const calls = requests.length > 0 ? requests : ofType(ordered, 'tool.call');
  const starts = calls.length > 0 ? calls.map(({ t }) => t) : actions.map(({ start }) => start);
  const lastTime = ordered.at(-1)?.t ?? 0;

  const steps = starts.map((start, index): Step => {
    const request = requests[index];
    const end = starts[index + 1] ?? lastTime;
    const response = request && responses.get(request.id);
    return {
      number: index + 1,
      start,
      end,
      request,
      response,
      before: at(start),
      after: at(end),
      actions: [],
      events: [],
    };
  });
  const stepAt = (t: number): Step | undefined => steps[Math.max(0, countUpTo(starts, t, (start) => start) - 1)];
  actions.forEach((action, index) => (calls.length > 0 ? stepAt(action.start) : steps[index])?.actions.push(action));
  for (const event of ordered) stepAt(event.t)?.events.push(event);
  return steps;
}

/** How many of the sorted items are at or before a time. */
export function countUpTo<T>(items: readonly T[], t: number, timeOf: (item: T) => number): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (timeOf(items[middle] as T) <= t) low = middle + 1;
    else high = middle;
  }
  return low;
}
