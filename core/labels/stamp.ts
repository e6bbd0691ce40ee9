import { InputError } from '../errors.ts';
import { FORMAT_VERSION } from '../run.ts';
import { nameKey, readEntry, type Author, type Draft, type Entry } from './entry.ts';

/**
 * Makes an entry of a draft. It is dated after all that is known on its subject, so that it takes their place even
 * when they came from a machine whose clock is ahead.
 */
export function stamp(author: Author, draft: Draft, id: string, known: readonly Entry[], now = Date.now()): Entry {
  const subject = subjectOf(draft);
  let time = now;
  for (const entry of known)
    if (subjectOf(entry) === subject || entry.id === subject) time = Math.max(time, Date.parse(entry.at) + 1);
  const { annotator, kind } = author;
  const at = new Date(time).toISOString();
  const entry = readEntry({ ...draft, format: FORMAT_VERSION, id, at, annotator: annotator.trim(), kind });
  if (typeof entry === 'string') throw new InputError(`This cannot be saved. See ${entry}.`);
  return entry;
}

function subjectOf(draft: Draft): string {
  if ('item' in draft) return `item ${draft.item}`;
  if ('study' in draft) return `study ${nameKey(draft.study)}`;
  return 'undoes' in draft ? draft.undoes : 'codebook';
}
