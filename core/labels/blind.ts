import { authorKey, type Entry } from './entry.ts';
import type { Ledger } from './ledger.ts';
import { labelsOn, ownLabel, unfinished } from './queue.ts';

/** Stands for the code of a label that is withheld. No code can have this id. */
export const WITHHELD = '(withheld)';

/**
 * The entries as one person may see them. Until they have labelled a run, the others' labels say who gave them and no
 * more: on every run if `blind`, else on those that an open blind study still wants raters for.
 */
export function entriesFor(ledger: Ledger, annotator: string, blind: boolean): Entry[] {
  const reader = authorKey({ annotator, kind: 'person' });
  const guarded = blind ? [...ledger.items.keys()] : guardedItems(ledger);
  const hidden = new Set(guarded.filter((item) => !ownLabel(labelsOn(ledger, item), annotator)));
  return ledger.entries.map((entry) => {
    if (!('primary' in entry) || !hidden.has(entry.item) || authorKey(entry) === reader) return entry;
    const { format, id, at, annotator, kind, type, item } = entry;
    return { format, id, at, annotator, kind, type, item, primary: WITHHELD, secondary: [], step: null, note: '' };
  });
}

/** The runs that an open blind study still wants raters for. */
export function guardedItems(ledger: Ledger): string[] {
  return ledger.studies.flatMap((study) => (study.blind && !study.closed ? unfinished(ledger, study) : []));
}
