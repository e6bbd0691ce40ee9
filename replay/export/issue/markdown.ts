// GitHub makes links of addresses, @names, #numbers and commit ids, and has emoji codes and maths. No escape stops all
// of those, but none applies in code. So recorded text is only ever written as code, and never in a table, whose
// bars are read before its code is.
import { visible } from '../../../core/visible.ts';
import { shortened } from '../wording.ts';

function fenceFor(text: string, least: number): string {
  const runs = text.match(/`+/g) ?? [];
  return '`'.repeat(Math.max(least, ...runs.map((run) => run.length + 1)));
}

/** Recorded text within a line. It must not start the line, where three backticks would open a block. */
export function code(text: string, length = 300): string {
  const line = shortened(visible(text), length).trim() || ' ';
  const fence = fenceFor(line, 1);
  return line.includes('`') ? `${fence} ${line} ${fence}` : `${fence}${line}${fence}`;
}

/** Lines of recorded text, as a block of their own. */
export function codeBlock(lines: string[], language = 'text'): string {
  const text = lines.map((line) => visible(line.replaceAll('\t', '    '))).join('\n');
  const fence = fenceFor(text, 3);
  return `${fence}${language}\n${text}\n${fence}`;
}

/** A block does not wrap by itself. */
export function wrapped(text: string, length: number): string[] {
  return shortened(text.trim(), length)
    .split(/\r?\n/)
    .flatMap((line) => line.match(/.{1,100}(?=\s|$)\s?|.{1,100}/gsu) ?? [''])
    .map((line) => line.trimEnd());
}

/** The first `most` of some items, and how many more there are. */
export function list(items: string[], most: number): string {
  const more = items.length > most ? [`and ${items.length - most} more`] : [];
  return [...items.slice(0, most), ...more].map((item) => `- ${item}`).join('\n');
}

export type Block = string | false | null | undefined;

/** Nothing, where it has no block. */
export function section(title: string, blocks: Block[]): string[] {
  const kept = blocks.filter((block): block is string => Boolean(block));
  return kept.length > 0 ? [`### ${title}`, ...kept] : [];
}
