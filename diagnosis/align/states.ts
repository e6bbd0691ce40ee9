import type { RunEvent } from '../../core/events.ts';
import type { Screens, Snapshot } from './screens.ts';
import { mix, numbering, sketchesOf, type Item, type Sketch } from './sketches.ts';
import { tickingSlots, type Ticking } from './ticking.ts';

/** A screen, boiled down so that two can be compared. Equal numbers mean equal screens. */
export interface ScreenState {
  exact: number;
  /** Without what moves by itself: clocks, countdowns, spinners and counters. */
  steady: number;
  /** Without any figures at all. */
  wording: number;
  /** What it holds, wherever that is. Only what surely ticks is left out. */
  content: number;
  /** Which words it shows, however many times, and leaving out what fields hold. */
  gist: number;
  /** Which field has the focus; 0 if none has. */
  focus: number;
  /** What it holds, less what surely ticks. */
  items: Item[];
  /** A sign that the app is at work. */
  busy?: Item;
}

export type States = (snapshot?: Snapshot) => ScreenState | undefined;

const EMPTY: Sketch = {
  items: [],
  slots: new Int32Array(),
  values: new Int32Array(),
  states: new Int32Array(),
  places: new Int32Array(),
  moving: new Uint8Array(),
  focus: 0,
};

/** `events` are in order of time. */
export function statesOf(events: readonly RunEvent[], actions: number, screens: Screens): States {
  const sketchOf = sketchesOf(screens);
  const numberFor = numbering();
  const known = new Map<Snapshot, ScreenState>();
  let ticking: Ticking | undefined;
  return (snapshot) => {
    if (!snapshot) return undefined;
    let state = known.get(snapshot);
    if (!state) {
      ticking ??= tickingSlots(events, actions, sketchOf);
      const sketch = sketchOf(snapshot);
      // What was not captured may have changed, so such a screen equals only itself.
      const where = numberFor([sketch ? '' : snapshot.id, snapshot.window, snapshot.location].join(' '));
      known.set(snapshot, (state = boilDown(sketch ?? EMPTY, where, ticking)));
    }
    return state;
  };
}

function boilDown(sketch: Sketch, where: number, { likely, sure }: Ticking): ScreenState {
  const start = mix(1, where);
  const state: ScreenState = {
    focus: sketch.focus,
    exact: mix(start, sketch.focus),
    steady: start,
    wording: start,
    content: start,
    gist: start,
    items: [],
  };
  const counted = new Set<number>();
  sketch.items.forEach((item, at) => {
    const slot = sketch.slots[at] as number;
    const held = mix(mix(slot, sketch.values[at] as number), sketch.states[at] as number);
    const whole = mix(held, sketch.places[at] as number);
    const moving = sketch.moving[at] === 1;
    const still = !moving && !likely.has(slot);
    state.exact = mix(mix(state.exact, item.id), whole);
    state.steady = still ? mix(mix(state.steady, item.calm), whole) : mix(state.steady, slot);
    state.wording = mix(state.wording, slot);
    if (item.busy) state.busy ??= item;
    if (moving || sure.has(slot)) return;
    state.content = mix(mix(state.content, item.calm), held);
    state.items.push(item);
    if (!still || item.time || counted.has(item.calm)) return;
    counted.add(item.calm);
    state.gist = (state.gist + mix(mix(1, item.calm), sketch.states[at] as number)) | 0;
  });
  return state;
}

/** The named things on one screen whose words the other lacks. */
export function onlyOn(state: ScreenState, other: ScreenState): Item[] {
  const there = new Set(other.items.map(({ calm }) => calm));
  return state.items.filter(({ name, calm }) => name !== '' && !there.has(calm));
}
