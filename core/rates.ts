import type { Chance, PassK } from './report.ts';
import { percent, wilson, type Tally } from './statistics.ts';

/** Such as `35%`. Runs cannot show that a thing never happens, so 0 of 20 is `up to 16%`. */
export function rateText({ count, of }: Tally): string {
  if (of === 0) return '–';
  return count === 0 ? `up to ${percent(wilson(0, of)[1])}` : percent(count / of);
}

/** A bound below this is given as this, since more digits would say nothing. */
const LEAST_BOUND = 0.001;

/** pass@k or pass^k. As with a rate, an estimate of 0 is given as its bound. */
export function chanceText(row: PassK, chance: Chance): string {
  return row[chance] === 0 ? `up to ${percent(Math.max(row.upTo[chance], LEAST_BOUND))}` : percent(row[chance]);
}

/** Such as `35%, 95% interval 18% to 57%`, or `up to 16%, with 95% confidence`. */
export function rateWithInterval(tally: Tally): string {
  const { count, of } = tally;
  if (of === 0) return 'no valid run';
  const sureness = count === 0 ? 'with 95% confidence' : `95% interval ${wilson(count, of).map(percent).join(' to ')}`;
  return `${rateText(tally)}, ${sureness}`;
}

/** For a sentence: `7 of 20 (35%)`, or `0 of 20 (up to 16%)`. */
export function describeTally(tally: Tally): string {
  return tally.of === 0 ? 'no valid run' : `${tally.count} of ${tally.of} (${rateText(tally)})`;
}

/** Such as `p = 0.031`. */
export function describeP(p: number): string {
  return p < 0.001 ? 'p < 0.001' : `p = ${Number(p.toPrecision(2))}`;
}
