import { InputError } from '../errors.ts';
import { FORMAT_VERSION } from '../run.ts';
import { authorKey, nameKey, readEntry, type Author, type Draft, type Entry } from './entry.ts';

const DAY_MS = 86_400_000;

/**
 * Makes an entry of a draft. Clocks differ, so it is dated after all that it takes the place of. It also comes after
 * its author's other entries, so that the last one is the one to undo, unless their dates are plainly wrong.
 */
export function stamp(author: Author, draft: Draft, id: string, known: readonly Entry[], now = Date.now()): Entry {
  const subject = subjectOf(author, draft);
  let time = now;
  for (const entry of known) {
    const next = Date.parse(entry.at) + 1;
    if (next <= time) continue;
    const isOwn = authorKey(entry) === authorKey(author) && next < now + DAY_MS;
    if (isOwn || subjectOf(entry, entry) === subject || entry.id === subject) time = next;
  }
  const { annotator, kind } = author;
  const at = new Date(time).toISOString();
  const entry = readEntry({ ...draft, format: FORMAT_VERSION, id, at, annotator: annotator.trim(), kind });
  if (typeof entry === 'string') throw new InputError(`This cannot be saved (${entry}).`);
  return entry;
}

function subjectOf(author: Author, draft: Draft): string {
  if (draft.type === 'settle') return `ruling ${draft.item}`;
  if ('item' in draft) return `label ${draft.item} ${authorKey(author)}`;
  if ('study' in draft) return `study ${nameKey(draft.study)}`;
  return 'undoes' in draft ? draft.undoes : 'codebook';
}
