import Papa from 'papaparse';

export type Cell = string | number | boolean | null | undefined;

// What a spreadsheet would take for a formula, in ASCII or full width. Text that already looks escaped is escaped once
// more, so that reading gives back exactly what was written.
const FORMULA = /^'*(?:[\t\r\n]|\s*[=+\-@＝＋－＠])/;
// Where the list separator is a semicolon or a tab, a spreadsheet starts a new cell inside ours, whatever the quotes.
const INNER_FORMULA = /([;\t\r\n])(?=['" ]*[=+\-@＝＋－＠])/g;
const INNER_ESCAPE = /([;\t\r\n])'(?=['" ]*[=+\-@＝＋－＠])/g;

/** RFC 4180 text, ending in a line break. Text that could run as a formula gets an apostrophe before it. */
export function toCsv(header: readonly string[], rows: readonly (readonly Cell[])[]): string {
  const cells = [header, ...rows].map((row) => row.map((cell) => (typeof cell === 'string' ? escapeCell(cell) : cell)));
  return `${Papa.unparse(cells, { newline: '\r\n' })}\r\n`;
}

function escapeCell(text: string): string {
  const inner = text.replace(INNER_FORMULA, "$1'");
  return FORMULA.test(inner) ? `'${inner}` : inner;
}

/** The text that `toCsv` was given for a cell. Any other apostrophe is kept. */
export function unescapeCell(cell: string): string {
  return (cell.startsWith("'") && FORMULA.test(cell) ? cell.slice(1) : cell).replace(INNER_ESCAPE, '$1');
}
