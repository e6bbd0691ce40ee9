import type { Accuracy, Score } from '../../core/labels/accuracy.ts';
import type { Agreement, Confusion } from '../../core/labels/agreement.ts';
import { formatCoefficient, formatShare } from '../../core/labels/wording.ts';
import { colors, counted, plain, table } from './terminal.ts';

/** A wider matrix would wrap in a terminal. */
const MOST_COLUMNS = 20;

export function agreementLines(agreement: Agreement): string[] {
  const { items, ratings, annotators, compared, fleissOver, cohen } = agreement;
  const notes = agreement.notes.map((note) => plain(note));
  const size = `${counted(items, 'item')}, ${counted(annotators.length, 'annotator')}, ${counted(ratings, 'rating')}`;
  if (compared === 0) return [size, ...notes];
  return [
    size,
    '',
    ...table([
      ["Fleiss' κ", formatCoefficient(agreement.fleiss), `${counted(fleissOver.items, 'item')} × ${fleissOver.raters}`],
      ["Krippendorff's α", formatCoefficient(agreement.krippendorff), counted(compared, 'item')],
      ['Pairs who agree', formatShare(agreement.observed), counted(compared, 'item')],
    ]),
    ...(notes.length > 0 ? ['', ...notes] : []),
    ...section(
      "Cohen's κ",
      cohen.map(({ annotators, kappa, agreed, items }) => [
        ...annotators.map((name) => plain(name, 40)),
        formatCoefficient(kappa),
        `agree on ${agreed} of ${items}`,
      ]),
    ),
    ...section('Labels that two raters gave the same item', matrix(agreement.confusion)),
  ];
}

export function accuracyLines(accuracy: Accuracy): string[] {
  if (accuracy.runs === 0) return ['', 'No run is settled yet, so the detectors cannot be scored.'];
  const row = (name: string, { precision, recall, correct, found, settled }: Score): string[] => [
    plain(name),
    `${formatShare(precision)} (${correct}/${found})`,
    `${formatShare(recall)} (${correct}/${settled})`,
  ];
  return [
    ...section(`The detectors on ${counted(accuracy.runs, 'settled run')}`, [
      ['', 'precision', 'recall'],
      ...accuracy.patterns.map((score) => row(score.pattern, score)),
      row('all patterns', accuracy),
    ]),
    ...section("Settled labels (rows) and the detectors' (columns)", matrix(accuracy.confusion)),
  ];
}

function section(title: string, rows: string[][]): string[] {
  return ['', colors.bold(title), ...table(rows, '  ')];
}

/** Labels are too long to head columns, so each has a number. */
function matrix({ rows, columns, counts }: Confusion): string[][] {
  if (columns.length > MOST_COLUMNS) return [[`There are ${columns.length} labels: --json has the matrix.`]];
  const labels = [...new Set([...rows, ...columns])];
  return [
    ['', '', ...columns.map((column) => colors.dim(`#${labels.indexOf(column) + 1}`))],
    ...labels.map((label, index) => [
      colors.dim(`#${index + 1}`),
      plain(label, 40),
      ...columns.map((_column, place) => String(counts[index]?.[place] || '·')),
    ]),
  ];
}
