import { counted } from '../../core/counted.ts';
import { InputError } from '../../core/errors.ts';
import { isFields, parseJson } from '../../core/json.ts';
import { findCode, type Codebook } from '../../core/labels/codebook.ts';
import { readEntry, type Author, type Entry } from '../../core/labels/entry.ts';
import { placesOf, REQUIRED, rowOf, type Row } from './columns.ts';
import type { LabelFile, LineProblems } from './label-file.ts';
import { readCsv } from './read-csv.ts';

/** What R, pandas, SQL and spreadsheets write for a missing value. */
const MISSING = /^(#?n\/a|na|<na>|nan|null)?$/i;
const TIME = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?) ?(Z|[+-]\d\d:?\d\d)?)?$/;

export interface Table {
  /** Whole entries, as a lab stores them. */
  entries: Entry[];
  /** Each has an item, an annotator and a label. */
  rows: Row[];
  notes: string[];
}

/** Reads CSV or JSONL, whichever the text is. A line of JSONL is an entry, or an object with a row's columns. */
export function readTable(file: LabelFile, codebook: Codebook, problems: LineProblems): Table {
  const { entries, rows } = /^\s*\{/.test(file.text)
    ? readJsonLines(file, problems)
    : { entries: [], rows: readCsv(file, problems) };
  const rated = rows.filter(({ label }) => !isMissing(label) || findCode(codebook, label));
  const whole = rated.filter((row) => {
    const empty = REQUIRED.filter((column) => !row[column]);
    if (empty.length > 0) problems.add(row.line, `This row has no ${empty.join(' or ')}. Fill it in.`);
    return empty.length === 0;
  });
  const blanks = counted(rows.length - rated.length, 'row');
  const notes = rated.length < rows.length ? [`Taken as missing: ${blanks} whose label is empty or NA.`] : [];
  return { entries, rows: whole, notes: [...file.notes, ...notes] };
}

function readJsonLines({ text }: LabelFile, problems: LineProblems): Omit<Table, 'notes'> {
  const table: Omit<Table, 'notes'> = { entries: [], rows: [] };
  text.split(/\r\n?|\n/).forEach((written, index) => {
    const [line, value] = [index + 1, parseJson(written.trim())];
    if (!written.trim()) return;
    if (!isFields(value)) return problems.add(line, 'This is not a whole JSON object. Put one on each line.');
    if ('format' in value) {
      const entry = readEntry(value);
      return typeof entry === 'string' ? problems.add(line, `${entry}.`) : void table.entries.push(entry);
    }
    const places = placesOf(Object.keys(value));
    if (places.has('label')) table.rows.push(rowOf(line, places, Object.values(value).map(cellOf)));
    else problems.add(line, 'This has no label. Each line needs item, annotator and label.');
  });
  return table;
}

function cellOf(value: unknown): string {
  if (Array.isArray(value)) return value.map(cellOf).join(';');
  return typeof value === 'string' ? value : value === null ? '' : JSON.stringify(value);
}

export function isMissing(cell: string): boolean {
  return MISSING.test(cell);
}

export function authorOf({ annotator, kind }: Row): Author {
  if (/^model([ -]label+ed)?$/i.test(kind)) return { annotator, kind: 'model' };
  if (isMissing(kind) || /^(person|human)$/i.test(kind)) return { annotator, kind: 'person' };
  throw new InputError(`"${kind}" is no kind of annotator. Write person or model, or rename the kind column.`);
}

export function isRuling({ type }: Row): boolean {
  return /^settled?$/i.test(type);
}

/** An ISO 8601 time, in UTC unless it says otherwise. Day-first and month-first dates cannot be told apart. */
export function timeOf({ at }: Row): number | undefined {
  const [, day, time = '00:00', zone = 'Z'] = TIME.exec(at) ?? [];
  const parsed = day ? Date.parse(`${day}T${time}${zone}`) : NaN;
  return Number.isNaN(parsed) ? undefined : parsed;
}

/** Groups the rows that one annotator gave one item, oldest first. Rows that differ need times to order them. */
export function histories<T extends { row: Row; key: string; says: string }>(
  given: T[],
  problems: LineProblems,
): T[][] {
  const groups = new Map<string, T[]>();
  for (const each of given) {
    const group = groups.get(each.key) ?? [];
    const time = timeOf(each.row);
    const rival = group.find(
      ({ row, says }) => says !== each.says && (time === undefined || (timeOf(row) ?? time) === time),
    );
    const { line, annotator, item } = each.row;
    if (rival)
      problems.add(
        line,
        `${annotator} labels ${item} differently here and on line ${rival.row.line}. Keep one of the two.`,
      );
    else groups.set(each.key, [...group, each]);
  }
  return [...groups.values()].map((group) => group.sort((a, b) => (timeOf(a.row) ?? 0) - (timeOf(b.row) ?? 0)));
}
