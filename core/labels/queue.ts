import type { Outcome } from '../run.ts';
import { authorKey, type Entry, type Label, type Settlement } from './entry.ts';
import { noLabels, type ItemLabels, type Ledger } from './ledger.ts';
import { ratersNeeded, statusOf, type LabelState } from './state.ts';
import type { Study } from './study.ts';

export interface QueueItem {
  item: string;
  state: 'waiting' | 'skipped' | 'done';
}

export interface Progress {
  items: number;
  /** The ratings that the study has and needs. A run's extra raters are not counted. */
  ratings: number;
  needed: number;
  /** The runs that have all their raters, or a ruling. */
  complete: number;
  disputed: number;
  settled: number;
  annotators: { annotator: string; labelled: number }[];
}

export function labelsOn({ items }: Ledger, item: string): ItemLabels {
  return items.get(item) ?? noLabels();
}

/** The people's labels, the ruling, then the models' labels. */
export function standingOn(ledger: Ledger, item: string): (Label | Settlement)[] {
  const { people, settlement, models } = labelsOn(ledger, item);
  return [...people, ...(settlement ? [settlement] : []), ...models];
}

export function ownLabel({ people }: ItemLabels, annotator: string): Label | undefined {
  const key = authorKey({ annotator, kind: 'person' });
  return people.find((label) => authorKey(label) === key);
}

export function wantsRaters({ people, settlement }: ItemLabels, raters: number): boolean {
  return !settlement && people.length < raters;
}

/** One person's share of some runs: those that they have labelled, and those that still want a rater. */
export function queueOf(ledger: Ledger, study: Pick<Study, 'items' | 'raters'>, annotator: string): QueueItem[] {
  const key = authorKey({ annotator, kind: 'person' });
  return study.items.flatMap((item): QueueItem[] => {
    const labels = labelsOn(ledger, item);
    if (ownLabel(labels, annotator)) return [{ item, state: 'done' }];
    if (!wantsRaters(labels, study.raters)) return [];
    return [{ item, state: labels.skippedBy.includes(key) ? 'skipped' : 'waiting' }];
  });
}

/** The runs whose raters disagree, ruled on or not. One that an open study still wants raters for is not ready. */
export function disagreements(ledger: Ledger, study?: Study): string[] {
  const waiting = new Set(ledger.studies.flatMap((each) => (each.closed ? [] : unfinished(ledger, each))));
  return (study?.items ?? [...ledger.items.keys()]).filter(
    (item) => !waiting.has(item) && new Set(labelsOn(ledger, item).people.map(({ primary }) => primary)).size > 1,
  );
}

/** The disagreements that wait for a ruling. */
export function disputes(ledger: Ledger, study?: Study): string[] {
  return disagreements(ledger, study).filter((item) => !labelsOn(ledger, item).settlement);
}

export function unfinished(ledger: Ledger, { items, raters }: Study): string[] {
  return items.filter((item) => wantsRaters(labelsOn(ledger, item), raters));
}

export function progressOf(ledger: Ledger, study: Study): Progress {
  const needed = ratersNeeded(ledger);
  const annotators = new Map<string, Progress['annotators'][number]>();
  const states: LabelState[] = [];
  let ratings = 0;
  for (const item of study.items) {
    const labels = labelsOn(ledger, item);
    states.push(statusOf(labels, needed(item)).state);
    ratings += Math.min(labels.people.length, study.raters);
    for (const label of labels.people) {
      const { annotator, labelled } = annotators.get(authorKey(label)) ?? { annotator: label.annotator, labelled: 0 };
      annotators.set(authorKey(label), { annotator, labelled: labelled + 1 });
    }
  }
  return {
    items: study.items.length,
    ratings,
    needed: study.items.length * study.raters,
    complete: study.items.length - unfinished(ledger, study).length,
    disputed: disputes(ledger, study).length,
    settled: states.filter((state) => state === 'settled').length,
    annotators: [...annotators.values()].sort((a, b) => a.annotator.localeCompare(b.annotator)),
  };
}

/** The entries that pass a test, with the undos of those, oldest first. */
export function historyOf({ entries }: Ledger, wanted: (entry: Entry) => boolean): Entry[] {
  const ids = new Set(entries.filter((entry) => entry.type !== 'undo' && wanted(entry)).map(({ id }) => id));
  return entries.filter((entry) => ids.has(entry.type === 'undo' ? entry.undoes : entry.id));
}

/** Whether a run is one that a labelling of failures would take. */
export function didNotPass({ outcome }: { outcome: Outcome }): boolean {
  return outcome !== 'passed' && outcome !== 'invalid' && outcome !== 'interrupted';
}
