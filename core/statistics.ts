const Z_95 = 1.959963984540054;
const Z_POWER_80 = 0.8416212335729143;

/** A p below this is taken as a difference. */
export const SIGNIFICANCE = 0.05;

/** So many of so many runs. */
export interface Tally {
  count: number;
  of: number;
}

/** Wilson's 95% score interval for a rate. With no trials nothing is known, so it is [0, 1]. */
export function wilson(successes: number, trials: number): [number, number] {
  if (trials === 0) return [0, 1];
  const z2 = Z_95 ** 2;
  const centre = (successes + z2 / 2) / (trials + z2);
  const half = (Z_95 * Math.sqrt((successes * (trials - successes)) / trials + z2 / 4)) / (trials + z2);
  return [successes === 0 ? 0 : centre - half, successes === trials ? 1 : centre + half];
}

/** The rate of `b` less that of `a`, with Newcombe's 95% hybrid score interval. Each needs a run. */
export function rateDifference(a: Tally, b: Tally): { difference: number; interval: [number, number] } {
  const [rateA, rateB] = [a.count / a.of, b.count / b.of];
  const [[lowA, highA], [lowB, highB]] = [wilson(a.count, a.of), wilson(b.count, b.of)];
  const difference = rateB - rateA;
  const below = Math.hypot(rateB - lowB, highA - rateA);
  const above = Math.hypot(highB - rateB, rateA - lowA);
  return { difference, interval: [difference - below, difference + above] };
}

/** Fisher's exact p that two rates are the same. `greater` is one-sided: it asks only whether `a`'s is the higher. */
export function fisherExact(a: Tally, b: Tally, alternative: 'two-sided' | 'greater' = 'two-sided'): number {
  const total = a.count + b.count;
  const least = Math.max(0, total - b.of);
  // The hypergeometric weight of each count that `a` could have had, in logarithms, which cannot overflow.
  const logs = [0];
  for (let count = least, log = 0; count < Math.min(total, a.of); count++) {
    log += Math.log(((a.of - count) * (total - count)) / ((count + 1) * (b.of - total + count + 1)));
    logs.push(log);
  }
  const peak = logs.reduce((most, log) => Math.max(most, log));
  // Tables that are equally likely can differ in their last digits.
  const seen = (logs[a.count - least] ?? 0) + 1e-9;
  const extreme = alternative === 'greater' ? logs.slice(a.count - least) : logs.filter((log) => log <= seen);
  const weigh = (some: number[]): number => some.reduce((sum, log) => sum + Math.exp(log - peak), 0);
  return weigh(extreme) / weigh(logs);
}

/**
 * The runs on each side with which Fisher's test tells these two rates apart four times in five: Fleiss's formula
 * with its continuity correction. Infinite for equal rates.
 */
export function runsToTellApart(rateA: number, rateB: number): number {
  const gap = Math.abs(rateA - rateB);
  if (gap === 0) return Infinity;
  const variance = (rate: number): number => rate * (1 - rate);
  const ifSame = Math.sqrt(2 * variance((rateA + rateB) / 2));
  const ifApart = Math.sqrt(variance(rateA) + variance(rateB));
  const plain = ((Z_95 * ifSame + Z_POWER_80 * ifApart) / gap) ** 2;
  return Math.ceil((plain / 4) * (1 + Math.sqrt(1 + 4 / (plain * gap))) ** 2);
}

/** In whole points, save that only none is 0% and only all is 100%. */
export function percent(rate: number): string {
  const points = rate * 100;
  if (points > 0 && points < 0.5) return `${Number(points.toPrecision(1))}%`;
  if (points >= 99.5 && points < 100) return `${Number((100 - Number((100 - points).toPrecision(1))).toFixed(6))}%`;
  return `${Math.round(points)}%`;
}

/** The chance that at least one of `k` tries passes, estimated without bias from `trials` of at least `k`. */
export function passAtK(passed: number, trials: number, k: number): number {
  return 1 - passAllK(trials - passed, trials, k);
}

/** pass^k: the chance that all of `k` tries pass, C(passed, k) / C(trials, k), as a product that cannot overflow. */
export function passAllK(passed: number, trials: number, k: number): number {
  let chance = 1;
  for (let drawn = 0; drawn < k && chance > 0; drawn++) chance *= (passed - drawn) / (trials - drawn);
  return chance;
}
