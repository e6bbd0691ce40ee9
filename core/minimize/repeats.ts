import type { Tally } from '../statistics.ts';

/** Beyond this, a failure is too rare to shrink, and the confidence that is reported drops. */
const MOST_REPEATS = 30;

/**
 * The chance that a failure which came back at this rate stays away for so many trials. The rate is itself unsure, so
 * this is averaged over every rate, weighted by how well it fits the tally (Laplace's rule of succession).
 */
export function chanceOfMissing({ count, of }: Tally, trials: number): number {
  let chance = 1;
  for (let missed = 0; missed < trials; missed++) chance *= (of - count + 1 + missed) / (of + 2 + missed);
  return chance;
}

/** The fewest trials that miss it with no more than this chance. */
export function repeatsFor(rate: Tally, risk: number): number {
  let repeats = 1;
  while (repeats < MOST_REPEATS && chanceOfMissing(rate, repeats) > risk) repeats++;
  return repeats;
}
