import { createHash } from 'node:crypto';
import { counted } from '../../core/counted.ts';
import { InputError } from '../../core/errors.ts';
import { currentCode, findCode, type Codebook } from '../../core/labels/codebook.ts';
import { authorKey, type Entry, type Label, type Settlement } from '../../core/labels/entry.ts';
import { ledgerOf } from '../../core/labels/ledger.ts';
import { stamp } from '../../core/labels/stamp.ts';
import type { Lab } from '../../recorder/store/lab.ts';
import type { LabelStore } from '../../recorder/store/labels.ts';
import type { Row } from './columns.ts';
import { LineProblems, type LabelFile } from './label-file.ts';
import { authorOf, histories, isMissing, isRuling, readTable, timeOf } from './read-table.ts';

export interface Imported {
  added: number;
  /** Those that the lab had already. */
  known: number;
  notes: string[];
}

type Judgement = Label | Settlement;

/** Adds what is new in the files to a lab's labels. If any line is bad, nothing is added. */
export function importLabels(lab: Lab, store: LabelStore, files: readonly LabelFile[], dryRun = false): Imported {
  const stored = store.read().entries;
  const all = new Map(stored.map((entry) => [entry.id, entry]));
  const notes: string[] = [];
  let given = 0;
  for (const file of files) {
    const problems = new LineProblems(file.name);
    const table = readTable(file, ledgerOf(all.values()).codebook, problems);
    for (const entry of table.entries) if (!all.has(entry.id)) all.set(entry.id, entry);
    const made = entriesOfRows(table.rows, all, problems);
    problems.throwIfAny('Nothing was imported.');
    for (const entry of made.entries) all.set(entry.id, entry);
    given += table.entries.length + table.rows.length;
    notes.push(...table.notes, ...made.notes);
  }
  const fresh = [...all.values()].slice(stored.length);
  if (!dryRun) store.append(fresh);
  const runs = new Set(lab.runIds());
  const absent = new Set(fresh.flatMap((entry) => ('item' in entry && !runs.has(entry.item) ? [entry.item] : [])));
  if (absent.size > 0)
    notes.push(
      `This lab lacks ${counted(absent.size, 'labelled run')}, such as ${[...absent][0]}. The labels are kept.`,
    );
  return { added: fresh.length, known: given - fresh.length, notes };
}

/** A row's id follows from what it says, so the same row is the same entry on every machine and at every import. */
function entriesOfRows(
  rows: Row[],
  known: Map<string, Entry>,
  problems: LineProblems,
): { entries: Entry[]; notes: string[] } {
  const { codebook, entries: stored, undone } = ledgerOf(known.values());
  const pasts = new Map<string, Judgement[]>();
  for (const entry of stored)
    if ('primary' in entry) pasts.set(keyOf(entry), [...(pasts.get(keyOf(entry)) ?? []), entry]);
  const read = rows.flatMap((row) => {
    const entry = problems.check(row.line, () => judgementOf(row, codebook));
    return entry ? { row, entry, key: keyOf(entry), says: contentOf(entry, codebook) } : [];
  });

  const entries: Entry[] = [];
  const used = new Set(known.keys());
  let outdated = 0;
  for (const { row, entry, key, says } of histories(read, problems).flat()) {
    const past = pasts.get(key) ?? [];
    const standing = past.findLast(({ id }) => !undone.has(id));
    if (standing && contentOf(standing, codebook) === says) continue;
    const derived = createHash('sha256')
      .update([key, says, row.id, timeOf(row)].join('\0'))
      .digest('hex')
      .slice(0, 32);
    const original = past.find(({ id }) => id === row.id);
    if (used.has(derived) || (original && contentOf(original, codebook) === says)) {
      outdated += 1;
      continue;
    }
    // A row that was exported and then edited is a correction, and so is newer than its time says.
    const time = original ? undefined : timeOf(row);
    const id = UUID.test(row.id) && !used.has(row.id) ? row.id : derived;
    const made = stamp(entry, entry, id, time === undefined ? past : [], time) as Judgement;
    entries.push(made);
    used.add(id);
    pasts.set(key, [...past, made]);
  }
  const undated = rows.find((row) => !isMissing(row.at) && timeOf(row) === undefined);
  const notes = [
    outdated > 0 &&
      `Left as they are: ${counted(outdated, 'label')} that the annotator has since changed or taken back.`,
    undated && `Times such as "${undated.at}" (line ${undated.line}) are not ISO 8601, so those rows are dated now.`,
  ];
  return { entries, notes: notes.filter((note) => typeof note === 'string') };
}

/** An `id` column of row numbers tells no entry from another file's. */
const UUID = /^[\da-f]{8}(-?[\da-f]{4}){3}-?[\da-f]{12}$/;

function keyOf(entry: Judgement): string {
  return JSON.stringify([entry.type, authorKey(entry), entry.item]);
}

function contentOf({ primary, secondary, step, note }: Judgement, codebook: Codebook): string {
  const [first, ...others] = new Set([primary, ...secondary].map((code) => currentCode(codebook, code)));
  return JSON.stringify([first, others.sort(), step, note.replace(/\r\n?/g, '\n').trim()]);
}

function judgementOf(row: Row, codebook: Codebook): Judgement {
  const code = (written: string): string => {
    const found = findCode(codebook, written);
    if (found) return found.id;
    throw new InputError(`"${written.trim()}" is not in the codebook. Correct it, or add it to the codebook first.`);
  };
  const listed = isMissing(row.secondary) ? [] : row.secondary.split(/[;,|\n]/).filter((each) => each.trim());
  const verdict = {
    item: row.item,
    primary: code(row.label),
    secondary: (findCode(codebook, row.secondary) ? [row.secondary] : listed).map(code),
    step: numberIn(row.step, (step) => Number.isInteger(step), 'a step. Write a whole number') ?? null,
    note: row.note.trim() ? row.note : '',
  };
  const blind = /^(yes|true|1)$/i.test(row.blind) ? true : /^(no|false|0)$/i.test(row.blind) ? false : undefined;
  const confidence = numberIn(row.confidence, (share) => share <= 1, 'a confidence. Write one from 0 to 1');
  const draft = isRuling(row) ? { type: 'settle' as const } : { type: 'label' as const, blind, confidence };
  return stamp(authorOf(row), { ...draft, ...verdict }, 'row', []) as Judgement;
}

function numberIn(cell: string, fits: (value: number) => boolean, what: string): number | undefined {
  if (isMissing(cell)) return undefined;
  const value = Number(cell.normalize('NFKC').replace(',', '.'));
  if (!(value >= 0 && fits(value))) throw new InputError(`"${cell}" is not ${what}, or leave the cell empty.`);
  return value;
}
