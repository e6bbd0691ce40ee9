import { DRAG_PX, type Action } from '../actions.ts';
import { parseDuration } from '../duration.ts';
import { byTime, ofType, type RunEvent } from '../events.ts';
import type { Fault } from '../faults.ts';
import { keepingActions } from '../faults/triggers.ts';
import { LONGEST_GUEST_PAUSE_MS, milestoneOf, type PlayedEvent } from '../milestones.ts';
import { countUpTo } from '../steps.ts';
import type { Pieces } from './pieces.ts';

/** What is left of a pause once the screen has stopped changing. */
const SHORT_PAUSE_MS = 100;
/** Two clicks on one spot that come closer than this may be taken for a double click. */
const DOUBLE_CLICK_MS = 600;
/** For a page load or a dialog after an action was taken out, which may be what brought it about. */
const SHORT_PATIENCE_MS = 2000;

/** A part of a recording to try. */
export interface Cut {
  /** The numbers of the actions that stay, from 1. */
  actions: number[];
  /** The places of the faults that stay, from 0. */
  faults: number[];
  /** Actions that are gone, and whose time is still waited. */
  waits: number[];
  /** `short`: a pause ends soon after the screen's last change in it. Shorter pauses, as in a race, stay as they were. */
  pauses: 'short' | 'recorded';
}

export interface CutRecording {
  /** For the action player. */
  events: PlayedEvent[];
  faults: Fault[];
  durationMs: number;
}

/** The recording as if only the cut's actions had been made. What the others caused, and their time, goes with them. */
export function applyCut(source: readonly RunEvent[], pieces: Pieces, faults: Fault[], cut: Cut): CutRecording {
  const [start] = ofType(source, 'agent.start');
  const began = start?.t ?? 0;
  const ended = ofType(source, 'agent.exit')[0]?.t ?? Infinity;
  const turn = byTime(source).filter(({ t }) => t >= began && t <= ended);
  const keptFaults = faults.filter((_, place) => cut.faults.includes(place));
  const gone = goneEvents(turn, pieces, cut, keptFaults);
  const { at, end } = clockOf(turn, pieces, cut, gone, start?.guest ? LONGEST_GUEST_PAUSE_MS : Infinity);
  const windows = renumbered(source, gone);

  const firstCut = pieces.actions.find((_, index) => !cut.actions.includes(index + 1))?.start ?? Infinity;

  const events = source.flatMap((event): PlayedEvent[] => {
    if (gone.has(event.id) || (event.type === 'hit' && gone.has(event.input))) return [];
    if (event.type === 'agent.start') return [{ id: event.id, t: event.t, type: 'agent.start', replayer: true }];
    const window = 'window' in event && event.window !== undefined && windows.get(event.window);
    // A recorded request keeps its time, which says what answer belongs to it.
    const t = event.t < began || event.type === 'network' ? event.t : at(event.t);
    const doubtful = event.t > firstCut && milestoneOf(event);
    return [{ ...event, t, ...(window && { window }), ...(doubtful && { patienceMs: SHORT_PATIENCE_MS }) }];
  });
  const timed = keptFaults.map((fault) => {
    const after = parseDuration(fault.after ?? '');
    if (after === undefined) return fault;
    return { ...fault, after: `${Math.max(1, Math.round(at(began + after) - began))}ms` };
  });
  return { events, faults: keepingActions(timed, cut.actions), durationMs: end - began };
}

/** The ids of the inputs that are left out, and of the milestones that they, or a fault that is left out, brought about. */
function goneEvents(turn: RunEvent[], { actions, serves }: Pieces, cut: Cut, faults: Fault[]): Set<number> {
  const kept = new Set(cut.actions);
  const firsts = new Map(actions.map(({ inputs }, index) => [inputs[0], index + 1]));
  const gone = new Set<number>();
  /** By tab: scrolls into view and changes of tab that were made for an action that is gone. Later ones rely on them. */
  const views = new Map<string | undefined, number[]>();
  let causeStays = true;
  for (const event of turn) {
    if (event.type === 'fault' && event.phase === 'start')
      causeStays = faults.some(({ kind }) => kind === event.fault.kind);
    else if (milestoneOf(event)) {
      if (!causeStays) gone.add(event.id);
      if (event.type === 'navigation' && event.phase === 'commit') views.delete(event.window);
    } else if (event.type === 'input') {
      const { id, input, window } = event;
      const served = serves.get(id) ?? [];
      const stays = served.length === 0 || served.some((number) => kept.has(number));
      if (firsts.has(id) || input.kind === 'command') causeStays = stays;
      if (!stays) gone.add(id);
      if (!stays && ((input.kind === 'scroll-to' && input.reveal) || (input.kind === 'window' && input.op === 'focus')))
        views.set(window, [...(views.get(window) ?? []), id]);
      if (!stays || served.length === 0) continue;
      for (const view of views.get(window) ?? []) gone.delete(view);
      views.delete(window);
    }
  }
  return gone;
}

/** Maps the recording's times to the cut's. The time from one action up to the next belongs to the first. */
function clockOf(
  turn: RunEvent[],
  { actions }: Pieces,
  cut: Cut,
  gone: Set<number>,
  longestPause: number,
): { at: (t: number) => number; end: number } {
  const timed = new Set([0, ...cut.actions, ...cut.waits]);
  const numbers = new Map(actions.flatMap(({ inputs }, index) => inputs.map((id) => [id, index + 1] as const)));
  const marks = turn.filter((event) => ['input', 'snapshot', 'value'].includes(event.type) || milestoneOf(event));
  const began = turn[0]?.t ?? 0;
  const points = [{ was: began, is: began }];
  let [current, last] = [0, { was: began, is: began }];
  let clicked: { action: Action; is: number } | undefined;
  for (const { id, t, type } of marks) {
    const action = actions[(numbers.get(id) ?? 0) - 1];
    const idle = type === 'input' && t > (actions[current - 1]?.end ?? -Infinity);
    const most = !timed.has(current) ? 0 : idle && cut.pauses === 'short' ? SHORT_PAUSE_MS : longestPause;
    let is = last.is + Math.min(t - last.was, most);
    if (action?.inputs[0] === id) {
      current = numbers.get(id) ?? current;
      if (action.type === 'click' && !gone.has(id)) {
        if (clicked && onOneSpot(clicked.action, action))
          is = Math.max(is, clicked.is + Math.min(t - clicked.action.start, DOUBLE_CLICK_MS));
        clicked = { action, is };
      }
    }
    points.push((last = { was: t, is }));
  }
  const at = (t: number): number => {
    const next = countUpTo(points, t, ({ was }) => was);
    const [from, to] = [points[next - 1], points[next]];
    const is = from && to ? from.is + ((t - from.was) / (to.was - from.was)) * (to.is - from.is) : (to ?? last).is;
    // What comes to share a moment keeps its order.
    return is + (t - began) * 1e-7;
  };
  return { at, end: last.is };
}

function onOneSpot({ point: a }: Action, { point: b }: Action): boolean {
  return a !== undefined && b !== undefined && Math.hypot(a.x - b.x, a.y - b.y) < DRAG_PX;
}

/** Windows are numbered as they open, so those after one that no longer opens move up. */
function renumbered(source: readonly RunEvent[], gone: Set<number>): Map<string, string> {
  const opened = ofType(source, 'window').filter(({ change }) => change === 'open');
  const order = [...opened.filter(({ id }) => !gone.has(id)), ...opened.filter(({ id }) => gone.has(id))];
  return new Map(order.map(({ window }, index) => [window, opened[index]?.window ?? window]));
}
