import { byTime, ofType, type RunEvent } from '../../core/events.ts';
import { hasState } from '../../core/ui.ts';
import { keepsTime, showsTime, type Sighting } from './clocks.ts';
import type { ScreenNode, Screens, Snapshot } from './screens.ts';

/** A screen, boiled down so that two can be compared. Equal numbers mean equal screens. */
export interface ScreenState {
  exact: number;
  /** Without what moves by itself: clocks, countdowns, spinners and counters. */
  steady: number;
  /** Without any figures at all. */
  wording: number;
}

const FIGURES = /\d+([.,]\d+)*/g;
const TALLY =
  /\b(attempts?|tries|retry|retries|ticks?|frames?|fps|views|visitors|viewers|online|heartbeat|took|latency)\b/i;
const SPINNER = /[\u2800-\u28ff◐-◓◴-◷⌛⏳]|^[|/\\—-]$|[.…]+$/gu;
const MOVING_ROLES = new Set(['timer', 'marquee', 'progressbar']);
const GRID_PX = 10;

export function statesOf(
  events: readonly RunEvent[],
  screens: Screens,
): (snapshot?: Snapshot) => ScreenState | undefined {
  const ticking = tickingSlots(events, screens);
  const numbers = new Map<string, number>();
  const numberFor = (text: string): number => numbers.get(text) ?? numbers.set(text, numbers.size).size - 1;
  const known = new Map<Snapshot, ScreenState>();

  const boilDown = (snapshot: Snapshot): ScreenState => {
    const nodes = screens(snapshot);
    // What was not captured may have changed, so such a screen equals only itself.
    const unseen = nodes ? '' : snapshot.id;
    const slots = [...slotsOf(nodes ?? [])];
    const state = (line: (slot: string, node: ScreenNode) => string): number =>
      numberFor([unseen, snapshot.window, snapshot.location, ...slots.map((slot) => line(...slot))].join('\n'));
    const moves = (slot: string, node: ScreenNode): boolean => ticking.has(slot) || looksMoving(node);
    return {
      exact: state((_, node) => `${node.name} ${lineOf(node)}`),
      steady: state((slot, node) => (moves(slot, node) ? slot : `${calm(node.name)} ${lineOf(node)}`)),
      wording: state((slot) => slot),
    };
  };
  return (snapshot) => snapshot && (known.get(snapshot) ?? known.set(snapshot, boilDown(snapshot)).get(snapshot));
}

/** Positions count, since they are all that scrolling changes; but not those of pictures, which may spin. */
function lineOf({ role, name, value, states, box }: ScreenNode): string {
  const placed = calm(name) !== '' && role !== 'img' && role !== 'status';
  const place = placed ? [box.x, box.y].map((side) => Math.round(side / GRID_PX)) : [];
  // Even a dead button takes the focus.
  const telling = (states ?? []).filter((state) => state !== 'focused' || states?.includes('editable'));
  return JSON.stringify([role, value, telling, place]);
}

function calm(name: string): string {
  return name.slice(0, 2000).replace(SPINNER, '').trim();
}

function looksMoving(node: ScreenNode): boolean {
  if (hasState(node, 'editable')) return false;
  if (MOVING_ROLES.has(node.role) || MOVING_ROLES.has(node.parent?.role ?? '')) return true;
  return /\d/.test(node.name) && TALLY.test(node.name);
}

/** Keys each node so that it keeps its key while its figures change. */
function slotsOf(nodes: ScreenNode[]): Map<string, ScreenNode> {
  const counts = new Map<string, number>();
  return new Map(
    nodes.map((node) => {
      const shape = `${node.role} ${calm(node.name).replace(FIGURES, '#')}`;
      const count = (counts.get(shape) ?? 0) + 1;
      counts.set(shape, count);
      return [`${shape} ${count}`, node];
    }),
  );
}

/** The figures that were seen to change with no input to account for it, and the times that kept pace with the run. */
function tickingSlots(events: readonly RunEvent[], screens: Screens): Set<string> {
  const ticking = new Set<string>();
  const times = new Map<string, Sighting[]>();
  let previous = new Map<string, ScreenNode>();
  let untouched = true;
  let changedSinceInput = new Set<string>();
  for (const event of byTime([...ofType(events, 'input'), ...ofType(events, 'snapshot')])) {
    if (event.type === 'input') {
      untouched = false;
      changedSinceInput = new Set();
      continue;
    }
    const slots = slotsOf(screens(event) ?? []);
    for (const [slot, { name }] of slots) {
      if (showsTime(name)) {
        const seen = times.get(slot) ?? [];
        if (seen.at(-1)?.text !== name) seen.push({ t: event.t, text: name });
        times.set(slot, seen);
      }
      if ((previous.get(slot)?.name ?? name) === name) continue;
      // An input accounts for one change.
      if (changedSinceInput.has(slot) || untouched) ticking.add(slot);
      changedSinceInput.add(slot);
    }
    previous = slots;
  }
  for (const [slot, seen] of times) if (keepsTime(seen)) ticking.add(slot);
  return ticking;
}
