import { toCsv, type Cell } from '../../core/csv.ts';
import { knownStudy } from '../../core/labels/edits.ts';
import { nameKey, toJsonLines, type Label, type Settlement } from '../../core/labels/entry.ts';
import type { Ledger } from '../../core/labels/ledger.ts';
import { historyOf, standingOn } from '../../core/labels/queue.ts';
import { COLUMNS, type Column } from './columns.ts';

export type ExportFormat = 'csv' | 'jsonl';

export interface Exported {
  text: string;
  /** Its rows, or its entries. */
  count: number;
}

/** CSV holds the labels and rulings that stand. JSONL holds every entry, with the studies and the codebook's edits. */
export function exportLabels(ledger: Ledger, format: ExportFormat, studyName?: string): Exported {
  const study = studyName === undefined ? undefined : knownStudy(ledger, studyName);
  const items = new Set(study?.items ?? ledger.items.keys());
  if (format === 'jsonl') {
    const entries = !study
      ? ledger.entries
      : historyOf(ledger, (entry) =>
          'item' in entry ? items.has(entry.item) : !('study' in entry) || nameKey(entry.study) === nameKey(study.name),
        );
    return { text: toJsonLines(entries), count: entries.length };
  }
  const rows = [...items].sort().flatMap((item) => standingOn(ledger, item).map(cellsOf));
  // Without the byte order mark, Excel reads UTF-8 as the system's legacy encoding.
  return { text: `\uFEFF${toCsv(COLUMNS, rows)}`, count: rows.length };
}

function cellsOf(entry: Label | Settlement): Cell[] {
  const { blind, confidence } = entry.type === 'label' ? entry : { blind: undefined, confidence: undefined };
  const cells: Record<Column, Cell> = {
    ...entry,
    label: entry.primary,
    secondary: entry.secondary.join('|'),
    // A spreadsheet would save TRUE in its own language.
    blind: blind === undefined ? '' : blind ? 'yes' : 'no',
    confidence,
  };
  return COLUMNS.map((column) => cells[column]);
}
