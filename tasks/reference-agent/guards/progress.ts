import type { Observation } from '../driver.ts';
import { stateOf } from '../observation.ts';

/** A cycle of any length makes some call again on a screen where it was made before. */
export class Repeats {
  private readonly made = new Map<string, number>();

  /** How many times these calls have now been asked for on this screen. */
  count(seen: Observation, calls: { name: string; args: unknown }[]): number {
    // Waiting on a screen that stands still is patience, and ending is no loop.
    const actions = calls.filter(({ name }) => !['wait', 'done', 'ask_user'].includes(name));
    if (actions.length === 0) return 0;
    const key = JSON.stringify([stateOf(seen), actions]);
    const times = (this.made.get(key) ?? 0) + 1;
    this.made.set(key, times);
    return times;
  }
}

export const REPEAT_WARNING =
  'You had made that call on that screen before, and it brought no progress. Try another way.';
export const MOST_REPEATS = 2;
