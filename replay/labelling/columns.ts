import { codeId } from '../../core/labels/codebook.ts';

/** In the order of an export, each with the other headings that mean it. */
const HEADINGS = {
  item: ['item-id', 'run', 'run-id'],
  annotator: ['annotator-id', 'rater', 'coder', 'labeller', 'labeler'],
  label: ['primary', 'pattern', 'primary-pattern', 'primary-label', 'category', 'code'],
  secondary: ['secondary-patterns', 'secondary-pattern', 'secondary-labels'],
  step: [],
  note: ['notes', 'comment'],
  kind: [],
  type: [],
  blind: [],
  confidence: [],
  at: [],
  id: [],
} satisfies Record<string, string[]>;

export type Column = keyof typeof HEADINGS;
export const COLUMNS = Object.keys(HEADINGS) as Column[];
export const REQUIRED: Column[] = ['item', 'annotator', 'label'];

/** One row of a table of labels. A cell that is absent is empty. */
export type Row = Record<Column, string> & { line: number };

/** The place of each column that these headings have. A column's own name comes before the others for it. */
export function placesOf(headings: readonly string[]): Map<Column, number> {
  const keys = headings.map(codeId);
  const places = new Map<Column, number>();
  for (const column of COLUMNS) {
    const place = [column, ...HEADINGS[column]].map((name) => keys.indexOf(name)).find((index) => index >= 0);
    if (place !== undefined) places.set(column, place);
  }
  return places;
}

export function rowOf(line: number, places: Map<Column, number>, cells: readonly string[]): Row {
  const row = { line } as Row;
  for (const column of COLUMNS) {
    const cell = cells[places.get(column) ?? -1] ?? '';
    row[column] = column === 'note' ? cell : cell.trim();
  }
  return row;
}
