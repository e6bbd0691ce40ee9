// Agreement on nominal categories. Each coefficient is null where its formula would divide by zero.

/** The labels that one item was given. */
export type Unit = readonly string[];

export function tally<T>(values: Iterable<T>): Map<T, number> {
  const counts = new Map<T, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return counts;
}

function sum(values: Iterable<number>): number {
  let total = 0;
  for (const value of values) total += value;
  return total;
}

/** The ordered pairs of these labels that match. */
function matchingPairs(labels: Unit): number {
  return sum([...tally(labels).values()].map((count) => count * (count - 1)));
}

/** The share of a unit's pairs of raters who agree, averaged over the units. Each needs two labels or more. */
export function observedAgreement(units: readonly Unit[]): number | null {
  if (units.length === 0) return null;
  return sum(units.map((unit) => matchingPairs(unit) / (unit.length * (unit.length - 1)))) / units.length;
}

/** Every unit must have the same number of labels, two or more. */
export function fleissKappa(units: readonly Unit[]): number | null {
  const labels = units.flat();
  const counts = [...tally(labels).values()];
  const observed = observedAgreement(units);
  if (observed === null || counts.length < 2) return null;
  const chance = sum(counts.map((count) => (count / labels.length) ** 2));
  return (observed - chance) / (1 - chance);
}

/** Each pair is two raters' labels for one item. */
export function cohenKappa(pairs: readonly (readonly [string, string])[]): number | null {
  const [first, second] = [tally(pairs.map(([label]) => label)), tally(pairs.map(([, label]) => label))];
  const chance = sum([...first].map(([label, count]) => count * (second.get(label) ?? 0)));
  const agreed = pairs.filter(([a, b]) => a === b).length;
  const all = pairs.length ** 2;
  return chance === all ? null : (agreed * pairs.length - chance) / (all - chance);
}

/** Units may differ in size, and each needs two labels or more. */
export function krippendorffAlpha(units: readonly Unit[]): number | null {
  const labels = units.flat();
  const total = labels.length;
  const expected = total * (total - 1) - matchingPairs(labels);
  if (expected === 0) return null;
  const observed = total - sum(units.map((unit) => matchingPairs(unit) / (unit.length - 1)));
  return 1 - ((total - 1) * observed) / expected;
}
