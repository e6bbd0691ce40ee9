import { codeName, type Codebook } from '../../core/labels/codebook.ts';
import { authorName, type Entry, type Label, type Settlement } from '../../core/labels/entry.ts';
import type { Ledger } from '../../core/labels/ledger.ts';
import type { Progress } from '../../core/labels/queue.ts';
import type { LabelStatus } from '../../core/labels/state.ts';
import type { Study } from '../../core/labels/study.ts';
import { describeEntry, describeStudy, describeVerdict } from '../../core/labels/wording.ts';
import { colors, plain, table } from './terminal.ts';

export interface ListedItem extends LabelStatus {
  item: string;
  labels: (Label | Settlement)[];
}

export function entryLine(ledger: Ledger, entry: Entry): string {
  return plain(`${authorName(entry)} ${describeEntry(ledger, entry)}${noteOf(entry)}`);
}

function noteOf(entry: Entry): string {
  return 'note' in entry && entry.note ? ` “${entry.note}”` : '';
}

export function historyLines(ledger: Ledger, entries: Entry[]): string[] {
  return table(
    entries.map((entry) => [
      colors.dim(plain(entry.id).slice(0, 8)),
      colors.dim(`${new Date(entry.at).toISOString().slice(0, 16).replace('T', ' ')}Z`),
      `${entryLine(ledger, entry)}${ledger.undone.has(entry.id) ? colors.dim(' (taken back)') : ''}`,
    ]),
  );
}

export function itemLines(ledger: Ledger, items: ListedItem[]): string[] {
  return items.flatMap(({ item, state, settled, labels }) => [
    `${colors.bold(plain(item))}  ${state}${settled ? `: ${plain(codeName(ledger.codebook, settled))}` : ''}`,
    ...table(
      labels.map((label) => [
        plain(`${authorName(label)}${label.type === 'settle' ? ' (ruling)' : ''}`),
        plain(`${describeVerdict(ledger, label)}${noteOf(label)}`),
      ]),
      '  ',
    ),
  ]);
}

export function studyLines(study: Study & { progress: Progress }): string[] {
  const { ratings, needed, disputed, settled, annotators } = study.progress;
  return [
    `${colors.bold(plain(study.name))}  ${describeStudy(study)}`,
    `  ${ratings} of ${needed} ratings, ${disputed} to adjudicate, ${settled} settled`,
    ...table(
      annotators.map(({ annotator, labelled }) => [plain(annotator), String(labelled)]),
      '  ',
    ),
  ];
}

export function codebookLines(codebook: Codebook): string[] {
  return codebook.flatMap(({ id, name, definition, example, retired, mergedInto }) => {
    const fate = mergedInto ? `  (merged into ${plain(mergedInto)})` : retired ? '  (retired)' : '';
    const lines = [definition && `  ${plain(definition)}`, example && colors.dim(`  Example: ${plain(example)}`)];
    return [`${colors.bold(plain(id))}  ${plain(name)}${fate}`, ...lines.filter(Boolean)];
  });
}
