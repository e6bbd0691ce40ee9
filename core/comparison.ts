import type { Campaign } from './campaign.ts';
import { counted } from './counted.ts';
import { InputError } from './errors.ts';
import { formatFault } from './faults.ts';
import { describeP } from './rates.ts';
import { fisherExact, rateDifference, runsToTellApart, SIGNIFICANCE, wilson, type Tally } from './statistics.ts';

export interface ComparedRate extends Tally {
  /** The campaign's. */
  id: string;
  rate: number;
  interval: [number, number];
}

export interface RateComparison {
  measure: 'reproduced' | 'passed';
  a: ComparedRate;
  b: ComparedRate;
  /** B's rate less A's, with Newcombe's 95% interval. */
  difference: number;
  interval: [number, number];
  /** Fisher's exact test, two-sided. */
  p: number;
  clear: boolean;
  /** For an unclear result, the runs that each side would need. Null where it is clear, or the rates are equal. */
  runsNeeded: number | null;
  /** How many of those the smaller campaign lacks. */
  moreRuns: number | null;
}

export interface Comparison extends RateComparison {
  /** The pass rates too, where another failure makes them more than the reverse of the reproduction rates. */
  passed: RateComparison | null;
  comparable: boolean;
  /** What differs between the two besides the agent. */
  caveats: string[];
}

/** Replays of one failure are compared on how often it came back, and anything else on how often it passed. */
export function compareCampaigns(a: Campaign, b: Campaign): Comparison {
  const empty = [a, b].find(({ valid }) => valid === 0);
  if (empty) {
    const fix = empty.running ? 'Wait for one to end' : `\`faillab show ${empty.id}\` says why`;
    throw new InputError(`Campaign ${empty.id} has no valid run, so it has no rate to compare. ${fix}.`);
  }
  const reproducesPass = [a, b].some(({ groups }) =>
    groups.some((each) => each.reproduces && each.outcome === 'passed'),
  );
  const replaysFailure = a.source !== null && a.source === b.source && !reproducesPass;
  const failsOtherwise = [a, b].some(({ passed, reproduced, valid }) => passed + reproduced !== valid);
  const caveats = caveatsOf(a, b);
  return {
    ...compareRates(a, b, replaysFailure ? 'reproduced' : 'passed'),
    passed: replaysFailure && failsOtherwise ? compareRates(a, b, 'passed') : null,
    comparable: caveats.length === 0,
    caveats,
  };
}

function compareRates(first: Campaign, second: Campaign, measure: RateComparison['measure']): RateComparison {
  const rated = ({ id, valid: of, [measure]: count }: Campaign): ComparedRate => {
    return { id, count, of, rate: count / of, interval: wilson(count, of) };
  };
  const [a, b] = [rated(first), rated(second)];
  const p = fisherExact(a, b);
  const clear = p < SIGNIFICANCE;
  const fewest = Math.min(a.of, b.of);
  const runsNeeded = clear || a.rate === b.rate ? null : Math.max(fewest + 1, runsToTellApart(a.rate, b.rate));
  return { measure, a, b, ...rateDifference(a, b), p, clear, runsNeeded, moreRuns: runsNeeded && runsNeeded - fewest };
}

/** What differs between two campaigns besides the agent, in sentences. */
export function caveatsOf(a: Campaign, b: Campaign): string[] {
  const listed = (some: string[]): string => [...new Set(some)].sort().join(' and ') || 'none';
  // One run does not show whether its seed was pinned.
  const several = [a, b].every(({ runs, tasks }) => runs.length > tasks.length);
  const pinned = (runs: Campaign['runs']): boolean => several && runs.every(({ seed }) => seed === runs[0]?.seed);
  const settings: [string, (campaign: Campaign) => string][] = [
    ['tasks', ({ tasks }) => [...tasks].sort().join(', ')],
    ['modes', ({ mode }) => mode],
    ['faults', ({ runs }) => listed(runs.flatMap(({ faults = [] }) => faults.map(formatFault)))],
    ['seeds', ({ runs }) => (pinned(runs) ? `only ${runs[0]?.seed}` : 'another for each run')],
    ['networks', ({ runs }) => listed(runs.map(({ network }) => network ?? 'live'))],
    ['pins', ({ runs }) => listed(runs.flatMap(({ pin }) => (pin ? JSON.stringify(pin) : [])))],
    ['forks', ({ runs }) => listed(runs.flatMap(({ liveFrom }) => (liveFrom ? `step ${liveFrom}` : [])))],
    ['source runs', ({ source }) => source ?? 'none'],
  ];
  const differing = settings.filter(([, read]) => read(a) !== read(b));
  return [
    ...(a.id === b.id ? ['They are one campaign.'] : []),
    ...differing.map(([what, read]) => `Their ${what} differ: A has ${read(a)}, and B has ${read(b)}.`),
  ];
}

/** Such as `-45 points, 95% interval -66 to -20`. */
export function describeDifference({ difference, interval }: RateComparison): string {
  return `${points(difference)} points, 95% interval ${interval.map(points).join(' to ')}`;
}

export function concludeComparison(comparison: RateComparison): string {
  const { measure, a, b, difference, interval, p, clear, runsNeeded } = comparison;
  const way = difference > 0 ? 'more' : 'less';
  const change = measure === 'passed' ? `B passes ${way} often` : `The failure comes back ${way} often in B`;
  if (clear) return `${change}, by more than chance explains (${describeP(p)}).`;
  if (runsNeeded === null)
    return `No difference was seen. One of up to ${Math.round(Math.max(...interval.map(Math.abs)) * 100)} points could hide in so few runs.`;
  const more = ({ of }: Tally): number => Math.max(0, runsNeeded - of);
  const lacking = `${counted(more(a), 'more run')} of ${a.of === b.of ? 'each' : `A, and ${more(b)} of B`}`;
  return (
    `Unclear: chance alone could give this difference (${describeP(p)}). If these are the true rates, ` +
    `${runsNeeded} runs of each would tell them apart four times in five: ${lacking}.`
  );
}

/** A difference between rates, with its sign. */
export function points(share: number): string {
  const whole = Math.round(Math.abs(share) * 100);
  return whole === 0 ? '0' : `${share > 0 ? '+' : '-'}${whole}`;
}
