import type { RunEvent } from '../../core/events.ts';
import { keepsTime, type Sighting } from './clocks.ts';
import type { Snapshot } from './screens.ts';
import type { Item, Sketch } from './sketches.ts';

/** The slots whose figures change by themselves. */
export interface Ticking {
  /** They changed twice for one input, though the second change may be the late effect of an earlier one. */
  likely: Set<number>;
  /** No input can account for them. */
  sure: Set<number>;
}

/** `events`: the inputs and snapshots, in order of time. */
export function tickingSlots(
  events: readonly RunEvent[],
  actions: number,
  sketchOf: (snapshot: Snapshot) => Sketch | undefined,
): Ticking {
  const [likely, sure] = [new Set<number>(), new Set<number>()];
  const times = new Map<number, Sighting[]>();
  const tracks = new Map<number, { item: Item; screen: number; changes: number; changedAfter: number }>();
  let [inputs, screen] = [0, 0];
  for (const event of events) {
    if (event.type === 'input') inputs++;
    if (event.type !== 'snapshot') continue;
    screen++;
    const sketch = sketchOf(event);
    sketch?.items.forEach((item, at) => {
      const slot = sketch.slots[at] as number;
      const track = tracks.get(slot);
      if (item.time && track?.item !== item) {
        const seen = times.get(slot) ?? [];
        times.set(slot, seen);
        seen.push({ t: event.t, text: item.name });
      }
      if (!track) return void tracks.set(slot, { item, screen, changes: 0, changedAfter: 0 });
      if (track.item !== item && track.screen === screen - 1) {
        // An input accounts for one change.
        if (track.changedAfter === inputs) likely.add(slot);
        if (inputs === 0 || ++track.changes > actions) sure.add(slot);
        track.changedAfter = inputs;
      }
      track.item = item;
      track.screen = screen;
    });
  }
  for (const [slot, seen] of times) if (keepsTime(seen)) sure.add(slot);
  return { likely: new Set([...likely, ...sure]), sure };
}
