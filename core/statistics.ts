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
