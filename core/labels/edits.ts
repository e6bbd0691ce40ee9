// What a person asks for, checked against the ledger and made into a draft. The shell and the app share these.
import { InputError } from '../errors.ts';
import { codeId, codeName, currentCode, findCode, offeredCodes, type Code, type Codebook } from './codebook.ts';
import { authorKey, type Author, type Draft, type Entry } from './entry.ts';
import type { Ledger } from './ledger.ts';
import { findStudy, type Study } from './study.ts';

export type Wording = Pick<Code, 'name' | 'definition' | 'example'>;

export function knownCode(codebook: Codebook, written: string): Code {
  const code = findCode(codebook, written);
  if (code) return code;
  const ids = offeredCodes(codebook).map(({ id }) => id);
  throw new InputError(`"${written}" is not in the codebook. Give one of: ${ids.join(', ')}.`);
}

/** The id to store for a new label. */
export function usableCode(codebook: Codebook, written: string): string {
  const code = knownCode(codebook, currentCode(codebook, knownCode(codebook, written).id));
  if (code.retired) throw new InputError(`${code.name} is retired. Give another code, or restore it in the codebook.`);
  return code.id;
}

export function addCode(codebook: Codebook, wording: Wording): Draft {
  if (!/[\p{L}\p{N}]/u.test(wording.name)) throw new InputError("A code's name needs a letter or a digit.");
  return defineCode(codebook, undefined, wording);
}

export function rewordCode(codebook: Codebook, written: string, change: Partial<Wording>): Draft {
  const code = knownCode(codebook, written);
  const { name = code.name, definition = code.definition, example = code.example } = change;
  return defineCode(codebook, code.id, { name, definition, example });
}

function defineCode(codebook: Codebook, id: string | undefined, { name, definition, example }: Wording): Draft {
  const taken = findCode(codebook, name);
  if (taken && taken.id !== id) throw new InputError(`The codebook has ${taken.name} already. Choose another name.`);
  return { type: 'define', code: id ?? codeId(name), name: name.trim(), definition, example };
}

export function mergeCode(codebook: Codebook, written: string, target: string): Draft {
  const code = knownCode(codebook, written);
  if (code.mergedInto)
    throw new InputError(`${code.name} is merged into ${codeName(codebook, code.mergedInto)}. Restore it first.`);
  const into = usableCode(codebook, target);
  if (into === code.id) throw new InputError(`${code.name} cannot be merged into itself. Choose another code.`);
  return { type: 'merge', code: code.id, into };
}

export function knownStudy({ studies }: Ledger, name: string): Study {
  const study = findStudy(studies, name);
  if (study) return study;
  const others =
    studies.length > 0 ? `There are: ${studies.map((each) => each.name).join(', ')}.` : 'There is none yet.';
  throw new InputError(`There is no study "${name}". ${others}`);
}

export function openStudy(ledger: Ledger, study: Pick<Study, 'name' | 'items' | 'raters' | 'blind'>): Draft {
  const { name, items, raters, blind } = study;
  if (!name.trim()) throw new InputError('A study needs a name.');
  if (findStudy(ledger.studies, name)) throw new InputError(`There is a study "${name}" already. Choose another name.`);
  if (items.length === 0) throw new InputError('A study needs at least one run.');
  return { type: 'study', study: name.trim(), items, raters, blind };
}

/** What an author can still take back, newest first. */
export function undoable({ entries, undone }: Ledger, author: Author): Entry[] {
  const key = authorKey(author);
  return entries
    .filter((entry) => entry.type !== 'undo' && !undone.has(entry.id) && authorKey(entry) === key)
    .reverse();
}
