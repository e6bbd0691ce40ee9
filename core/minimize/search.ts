// Delta debugging. A trial that fails proves that a cut can fail; one that does not proves little, so it is repeated.
import type { Tally } from '../statistics.ts';
import type { Cut } from './cut.ts';
import { repeatsFor } from './repeats.ts';

/** While much is left, a miss costs only time: the last pass tries each removal again. */
const SEARCH_RISK = 0.2;
const FINAL_RISK = 0.05;

/** What can be taken out alone. */
export type Part = { actions: number[] } | { fault: number };

export interface Tester {
  /** The place of a cut that failed in the same way within so many trials, if one did. Earlier ones are tried first. */
  firstFailing(cuts: Cut[], repeats: number): Promise<number | undefined>;
  /** How often it fails, in trials that played no part in choosing it. */
  measure(cut: Cut): Promise<Tally>;
  /** Told of the smallest cut so far, and of what comes next. */
  onBest(cut: Cut, doing: 'shrinking' | 'confirming'): void;
}

export interface Found {
  cut: Cut;
  rate: Tally;
  /** Without any one of its parts, it did not fail in so many trials. */
  repeats: number;
}

/** Shrinks `whole`, which fails at `rate`, until none of `parts` can be taken out of it. */
export async function shrink(whole: Cut, parts: Part[], rate: Tally, tester: Tester): Promise<Found> {
  const earlier: Cut[] = [];
  const flukes = new Set<string>();
  let best = whole;
  const left = (): Part[] => parts.filter((part) => holds(best, part));

  /** Takes out each chunk that it can, and says whether there was one. */
  const sweep = async (chunks: Part[][], repeats: number, doing: 'shrinking' | 'confirming'): Promise<boolean> => {
    const from = best;
    for (let rest = chunks; rest.length > 0;) {
      tester.onBest(best, doing);
      // Leaving a pause in an action's place shows up one that was only filling time.
      const cutOf = (chunk: Part[]): Cut => without(best, chunk, doing === 'confirming');
      rest = rest.filter((chunk) => chunk.every((part) => holds(best, part)) && !flukes.has(keyOf(cutOf(chunk))));
      const place = await tester.firstFailing(rest.map(cutOf), repeats);
      if (place === undefined) break;
      earlier.push(best);
      best = cutOf(rest[place] ?? []);
      rest = rest.slice(place + 1);
    }
    tester.onBest(best, doing);
    return best !== from;
  };

  const few = repeatsFor(rate, SEARCH_RISK);
  for (let size = parts.length; size > 0; size = size > 1 ? Math.ceil(Math.min(size, left().length) / 2) : 0)
    await sweep(chunksOf(left(), size, size), few, 'shrinking');
  // Such as opening a menu and closing it: neither can go without the other.
  const pairs = chunksOf(left(), 2, 1).filter((pair) => pair.length === 2 && pair.every((part) => 'actions' in part));
  await sweep(pairs, few, 'shrinking');

  for (;;) {
    tester.onBest(best, 'confirming');
    const now = best === whole ? rate : await tester.measure(best);
    if (now.count === 0) {
      flukes.add(keyOf(best));
      best = earlier.pop() ?? whole;
      continue;
    }
    const repeats = repeatsFor(now, FINAL_RISK);
    if (!(await sweep(chunksOf(left(), 1, 1), repeats, 'confirming'))) return { cut: best, rate: now, repeats };
  }
}

function holds(cut: Cut, part: Part): boolean {
  return 'fault' in part ? cut.faults.includes(part.fault) : part.actions.every((each) => cut.actions.includes(each));
}

function without(cut: Cut, parts: Part[], keepTime: boolean): Cut {
  const actions = parts.flatMap((part) => ('actions' in part ? part.actions : []));
  return {
    ...cut,
    actions: cut.actions.filter((number) => !actions.includes(number)),
    faults: cut.faults.filter((place) => !parts.some((part) => 'fault' in part && part.fault === place)),
    waits: keepTime ? [...cut.waits, ...actions] : cut.waits,
  };
}

function keyOf({ actions, faults }: Cut): string {
  return JSON.stringify([actions, faults]);
}

/** The last comes first, since nothing before it can depend on it. */
function chunksOf(parts: Part[], size: number, stride: number): Part[][] {
  const count = Math.ceil(parts.length / stride);
  return Array.from({ length: count }, (_, index) => parts.slice(index * stride, index * stride + size)).reverse();
}
