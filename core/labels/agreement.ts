import { cohenKappa, fleissKappa, krippendorffAlpha, observedAgreement, tally, type Unit } from './coefficients.ts';
import { nameKey } from './entry.ts';
import type { ItemLabels } from './ledger.ts';
import { counted } from '../counted.ts';

/** At most one for each item and annotator. */
export interface Rating {
  item: string;
  annotator: string;
  label: string;
}

export interface PairAgreement {
  annotators: [string, string];
  /** How many items both rated, and on how many of those they agree. */
  items: number;
  agreed: number;
  kappa: number | null;
}

export interface Confusion {
  rows: string[];
  columns: string[];
  counts: number[][];
}

/** A figure that is not defined is null, and a note says why. */
export interface Agreement {
  /** Those with at least one rating. */
  items: number;
  fleiss: number | null;
  krippendorff: number | null;
  /** The share of pairs of raters who agree, with no allowance for chance. */
  observed: number | null;
  ratings: number;
  annotators: string[];
  /** The items with two ratings or more, which α and `observed` are of. */
  compared: number;
  /** The items that Fleiss' κ is of, and how many ratings each has. */
  fleissOver: { items: number; raters: number };
  /** For each two annotators who share an item. */
  cohen: PairAgreement[];
  /** How often two raters of one item gave these two labels. It is symmetric. */
  confusion: Confusion;
  notes: string[];
}

/** People's primary labels. Neither a model's label nor a ruling is a rating. */
export function ratingsOf(items: Iterable<ItemLabels>): Rating[] {
  return [...items].flatMap(({ people }) =>
    people.map(({ item, annotator, primary }) => ({ item, annotator, label: primary })),
  );
}

export function agreementOf(ratings: readonly Rating[]): Agreement {
  const names = new Map<string, string>();
  const byItem = new Map<string, Rating[]>();
  for (const rating of ratings) {
    const annotator = names.get(nameKey(rating.annotator)) ?? rating.annotator;
    names.set(nameKey(annotator), annotator);
    byItem.set(rating.item, [...(byItem.get(rating.item) ?? []), { ...rating, annotator }]);
  }
  const compared = [...byItem.values()].filter((given) => given.length > 1);
  const units = compared.map((given) => given.map(({ label }) => label));
  const raters = usualSize(units);
  const even = units.filter((unit) => unit.length === raters);
  const pairs = compared.flatMap(pairsOf);
  const labels = [...new Set(units.flat())].sort();
  const bothWays = pairs.flatMap(([a, b]): [string, string][] =>
    a.label === b.label
      ? [[a.label, b.label]]
      : [
          [a.label, b.label],
          [b.label, a.label],
        ],
  );
  const figures = {
    items: byItem.size,
    fleiss: fleissKappa(even),
    krippendorff: krippendorffAlpha(units),
    observed: observedAgreement(units),
    ratings: ratings.length,
    annotators: [...names.values()].sort(),
    compared: units.length,
    fleissOver: { items: even.length, raters },
    cohen: pairwise(pairs),
    confusion: confusionOf(labels, labels, bothWays),
  };
  return { ...figures, notes: notesOn(figures) };
}

export function confusionOf(rows: string[], columns: string[], cases: readonly [string, string][]): Confusion {
  const counts = tally(cases.map((pair) => JSON.stringify(pair)));
  const countsOf = (row: string): number[] => columns.map((column) => counts.get(JSON.stringify([row, column])) ?? 0);
  return { rows, columns, counts: rows.map(countsOf) };
}

/** The commonest number of ratings; of two that are as common, the larger. */
function usualSize(units: readonly Unit[]): number {
  return [...tally(units.map((unit) => unit.length))].sort((a, b) => b[1] - a[1] || b[0] - a[0])[0]?.[0] ?? 0;
}

function pairsOf(given: readonly Rating[]): [Rating, Rating][] {
  return given.flatMap((a) => given.filter((b) => a.annotator < b.annotator).map((b): [Rating, Rating] => [a, b]));
}

function pairwise(pairs: readonly [Rating, Rating][]): PairAgreement[] {
  const shared = new Map<string, { annotators: [string, string]; labels: [string, string][] }>();
  for (const [a, b] of pairs) {
    const key = `${a.annotator}\0${b.annotator}`;
    const group = shared.get(key) ?? { annotators: [a.annotator, b.annotator], labels: [] };
    shared.set(key, group);
    group.labels.push([a.label, b.label]);
  }
  return [...shared]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([, { annotators, labels }]) => ({
      annotators,
      items: labels.length,
      agreed: labels.filter(([a, b]) => a === b).length,
      kappa: cohenKappa(labels),
    }));
}

function notesOn(figures: Omit<Agreement, 'notes'>): string[] {
  const { items, compared, fleiss, fleissOver, krippendorff, cohen } = figures;
  if (items === 0) return ['Nobody has labelled anything yet, so there is no agreement to measure.'];
  if (compared === 0) return ['No item has ratings from two people, so there is no agreement to measure.'];
  const notes: string[] = [];
  if (compared < items)
    notes.push(`Left out of every figure: ${counted(items - compared, 'item')} with only one rating.`);
  if (fleissOver.items < compared)
    notes.push(
      `Some ratings are missing. Fleiss' κ needs the same number for every item, so it is of the ` +
        `${counted(fleissOver.items, 'item')} with ${fleissOver.raters}. Krippendorff's α allows for missing ` +
        `ratings and is of all ${compared}.`,
    );
  const why = 'chance alone would give full agreement';
  if (krippendorff === null)
    return [...notes, `Every rating is in a single category, so ${why}, and κ and α are not defined.`];
  if (fleiss === null) notes.push(`Fleiss' κ is not defined: its items are all in a single category, so ${why}.`);
  if (cohen.some(({ kappa }) => kappa === null))
    notes.push("Cohen's κ is not defined for two annotators who put all their shared items in a single category.");
  return notes;
}
