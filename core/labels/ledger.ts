import { codebookOf, currentCode, type Codebook } from './codebook.ts';
import { authorKey, inOrder, type Entry, type Label, type Settlement, type Verdict } from './entry.ts';
import { studiesOf, type Study } from './study.ts';

/** What stands for one run. Its codes are given as they count after merges. */
export interface ItemLabels {
  /** Each person's latest label. */
  people: Label[];
  /** Each model's latest label. They have no part in a run's state or in agreement between people. */
  models: Label[];
  /** The `authorKey` of each person who skipped it and has not labelled it. */
  skippedBy: string[];
  settlement: Settlement | null;
}

/** What a set of entries comes to. */
export interface Ledger {
  /** All of them, oldest first. */
  entries: Entry[];
  /** The ids of those that were taken back. */
  undone: Set<string>;
  codebook: Codebook;
  studies: Study[];
  items: Map<string, ItemLabels>;
}

export function noLabels(): ItemLabels {
  return { people: [], models: [], skippedBy: [], settlement: null };
}

/** The entries may come in any order, and more than once. */
export function ledgerOf(given: Iterable<Entry>): Ledger {
  const entries = inOrder(given);
  const authors = new Map(entries.map((entry) => [entry.id, authorKey(entry)]));
  const undone = new Set<string>();
  for (const entry of entries)
    if (entry.type === 'undo' && authors.get(entry.undoes) === authorKey(entry)) undone.add(entry.undoes);
  const standing = entries.filter((entry) => !undone.has(entry.id));
  const codebook = codebookOf(standing);

  const merged = new Set(codebook.flatMap(({ id, mergedInto }) => (mergedInto ? [id] : [])));
  const counting = <T extends Verdict>(verdict: T): T =>
    merged.has(verdict.primary) || verdict.secondary.length > 0 ? afterMerges(codebook, verdict) : verdict;

  const items = new Map<string, ItemLabels>();
  for (const entry of standing) {
    if (!('item' in entry)) continue;
    const item = items.get(entry.item) ?? noLabels();
    items.set(entry.item, item);
    const author = authors.get(entry.id) ?? '';
    const isOthers = (label: Label): boolean => authors.get(label.id) !== author;
    if (entry.type === 'label') {
      const side = entry.kind === 'person' ? 'people' : 'models';
      item[side] = [...item[side].filter(isOthers), counting(entry)];
      item.skippedBy = item.skippedBy.filter((each) => each !== author);
    } else if (entry.kind === 'model') continue;
    else if (entry.type === 'settle') item.settlement = counting(entry);
    else if (item.people.every(isOthers) && !item.skippedBy.includes(author)) item.skippedBy.push(author);
  }
  return { entries, undone, codebook, studies: studiesOf(standing), items };
}

function afterMerges<T extends Verdict>(codebook: Codebook, verdict: T): T {
  const primary = currentCode(codebook, verdict.primary);
  const secondary = new Set(verdict.secondary.map((code) => currentCode(codebook, code)));
  secondary.delete(primary);
  return { ...verdict, primary, secondary: [...secondary] };
}
