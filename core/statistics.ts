const Z_95 = 1.959963984540054;

/** Wilson's 95% score interval for a rate. With no trials nothing is known, so it is [0, 1]. */
export function wilson(successes: number, trials: number): [number, number] {
  if (trials === 0) return [0, 1];
  const z2 = Z_95 ** 2;
  const centre = (successes + z2 / 2) / (trials + z2);
  const half = (Z_95 * Math.sqrt((successes * (trials - successes)) / trials + z2 / 4)) / (trials + z2);
  return [successes === 0 ? 0 : centre - half, successes === trials ? 1 : centre + half];
}

export function percent(rate: number): string {
  return `${Math.round(rate * 100)}%`;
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
