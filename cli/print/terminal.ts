import { stripVTControlCharacters } from 'node:util';
import picocolors from 'picocolors';
import type { Outcome } from '../../core/run.ts';

export { counted } from '../../core/counted.ts';

export const colors = picocolors.createColors(
  !process.env.NO_COLOR && Boolean(process.env.FORCE_COLOR || process.stdout.isTTY),
);

/** Progress and messages, which never go to stdout. */
export function say(line: string): void {
  process.stderr.write(`${process.stderr.isTTY ? '\r\x1b[K' : ''}${line}\n`);
}

/** A command's result: the value under `--json`, else its lines. */
export function printResult(json: boolean | undefined, value: unknown, lines: () => string[]): void {
  console.log(json ? JSON.stringify(value, null, 2) : lines().join('\n'));
}

/** Recorded text on one line, with nothing in it that a terminal would obey. */
export function plain(text: string, limit = 400): string {
  const line = stripVTControlCharacters(text)
    .replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]+/gu, ' ')
    .trim();
  return line.length > limit ? `${line.slice(0, limit - 1)}…` : line;
}

export function paintOutcome(outcome: Outcome, text: string = outcome): string {
  if (outcome === 'passed') return colors.green(text);
  return outcome === 'failed' || outcome === 'crashed' || outcome === 'timeout'
    ? colors.red(text)
    : colors.yellow(text);
}

export function table(rows: string[][], indent = ''): string[] {
  const width = (cell: string): number => stripVTControlCharacters(cell).length;
  const widths: number[] = [];
  for (const row of rows) row.forEach((cell, column) => (widths[column] = Math.max(widths[column] ?? 0, width(cell))));
  return rows.map(
    (row) =>
      indent +
      row
        .map((cell, column) => cell + ' '.repeat((widths[column] ?? 0) - width(cell)))
        .join('  ')
        .trimEnd(),
  );
}

/** A word that a POSIX shell reads back as it is. */
export function shellWord(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

/** A command to suggest, for the same lab as this one. */
export function suggestion(words: string, dir: string | undefined): string {
  return `faillab ${words}${dir === undefined ? '' : ` --dir ${shellWord(dir)}`}`;
}
