import { counted } from '../../core/counted.ts';
import { InputError } from '../../core/errors.ts';
import { agreementOf, ratingsOf, type Agreement, type Rating } from '../../core/labels/agreement.ts';
import { findCode, type Codebook } from '../../core/labels/codebook.ts';
import { authorKey, nameKey } from '../../core/labels/entry.ts';
import { ledgerOf } from '../../core/labels/ledger.ts';
import { LineProblems, type LabelFile } from './label-file.ts';
import { authorOf, histories, isRuling, readTable } from './read-table.ts';

/** Agreement in a file of ratings. Its items need not be runs; the codebook only says which name goes with which id. */
export function fileAgreement(file: LabelFile, codebook: Codebook): Agreement {
  const problems = new LineProblems(file.name);
  const { entries, rows, notes } = readTable(file, codebook, problems);
  const categories = new Map<string, string>();
  const read = rows.flatMap((row) => {
    const author = problems.check(row.line, () => authorOf(row));
    if (author?.kind !== 'person' || isRuling(row)) return [];
    const says = categories.get(nameKey(row.label)) ?? findCode(codebook, row.label)?.id ?? row.label;
    categories.set(nameKey(row.label), says);
    return { row, key: JSON.stringify([authorKey(author), row.item]), says };
  });
  const ratings = histories(read, problems)
    .flatMap((history) => history.slice(-1))
    .map(({ row: { item, annotator }, says }): Rating => ({ item, annotator, label: says }));
  problems.throwIfAny();
  if (rows.length + entries.length === 0)
    throw new InputError(`${file.name} has no ratings. Add a row with an item, an annotator and a label for each.`);
  if (rows.length > 0 && entries.length > 0)
    throw new InputError(`${file.name} mixes a lab's entries with plain rows. Import it, or split it in two.`);

  if (read.length < rows.length)
    notes.push(`Not counted as ratings: ${counted(rows.length - read.length, 'row')} from models and adjudicators.`);
  if (ratings.length < read.length)
    notes.push(`Counted once: ${counted(read.length - ratings.length, 'repeat')} of an annotator's rating of an item.`);
  const agreement = agreementOf(entries.length > 0 ? ratingsOf(ledgerOf(entries).items.values()) : ratings);
  return { ...agreement, notes: [...notes, ...agreement.notes] };
}
