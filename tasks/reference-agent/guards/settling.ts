import { setTimeout as sleep } from 'node:timers/promises';
import type { Driver, Observation } from '../driver.ts';
import { stateOf } from '../observation.ts';

const QUIET_MS = 200;
const BUSY_PATIENCE_MS = 15_000;
/** A ticker or a carousel never rests. */
const MOST_CHANGES = 8;

/** Looks until two looks in a row are the same, and neither is busy. `atRest` is false if that never came. */
export async function lookAtRest(driver: Driver): Promise<{ seen: Observation; atRest: boolean }> {
  const deadline = performance.now() + BUSY_PATIENCE_MS;
  let before = await driver.observe();
  for (let changes = 0; ;) {
    await sleep(QUIET_MS);
    const seen = await driver.observe();
    if (!before.busy && !seen.busy && stateOf(before) === stateOf(seen)) return { seen, atRest: true };
    if (seen.busy ? performance.now() > deadline : ++changes >= MOST_CHANGES) return { seen, atRest: false };
    before = seen;
  }
}

export const RESTLESS_NOTICE = 'The screen is still loading or changing.';
