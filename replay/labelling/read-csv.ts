import Papa from 'papaparse';
import { unescapeCell } from '../../core/csv.ts';
import { InputError } from '../../core/errors.ts';
import { codeId } from '../../core/labels/codebook.ts';
import { placesOf, REQUIRED, rowOf, type Column, type Row } from './columns.ts';
import type { LabelFile, LineProblems } from './label-file.ts';

const DELIMITERS = [',', ';', '\t', '|'];
const MOST_TITLE_ROWS = 100;
// A quoted cell, whose line ends are its own; a space before one; or a line end between rows.
const QUOTED_OR_LINE_END = /(?<=^|[,;\t|\r\n]) *("[^"]*(?:""[^"]*)*")(?= *(?:$|[,;\t|\r\n]))|\r\n?/g;

interface Header {
  /** How many lines lie above it. */
  index: number;
  delimiter: string;
  cells: string[];
  places: Map<Column, number>;
}

/** The rows under the header, wherever that is and whatever parts its cells. */
export function readCsv({ name, text }: LabelFile, problems: LineProblems): Row[] {
  const lines = text.replace(QUOTED_OR_LINE_END, (_all, quoted?: string) => quoted ?? '\n').split('\n');
  const header = findHeader(name, lines);
  const body = lines.slice(header.index + 1).join('\n');
  const rows: Row[] = [];
  let [line, offset] = [header.index + 2, 0];
  Papa.parse<string[]>(body, {
    delimiter: header.delimiter,
    newline: '\n',
    step({ data: cells, errors, meta }) {
      const repeatsHeader = REQUIRED.every((column) => {
        const place = header.places.get(column) ?? 0;
        return cells[place] === header.cells[place];
      });
      if (errors.length > 0) problems.add(line, 'A quote is out of place. Close it, and double those inside a cell.');
      else if (cells.slice(header.cells.length).some((cell) => cell.trim()))
        problems.add(
          line,
          `This row has more cells than the header's ${header.cells.length}. Quote any that hold the separator.`,
        );
      else if (!repeatsHeader && cells.some((cell) => cell.trim()))
        rows.push(rowOf(line, header.places, cells.map(unescapeCell)));
      line += body.slice(offset, meta.cursor).split('\n').length - 1;
      offset = meta.cursor;
    },
  });
  return rows;
}

function findHeader(name: string, lines: string[]): Header {
  const declared = /^"?sep=(.)/i.exec(lines[0] ?? '')?.[1];
  const candidates = lines.slice(0, MOST_TITLE_ROWS).flatMap((line, index) =>
    [...(declared ? [declared] : []), ...DELIMITERS].map((delimiter): Header => {
      const cells = Papa.parse<string[]>(line, { delimiter, newline: '\n' }).data[0] ?? [];
      return { index, delimiter, cells, places: placesOf(cells) };
    }),
  );
  const lacking = ({ places }: Header): Column[] => REQUIRED.filter((column) => !places.has(column));
  const [best] = candidates.sort((a, b) => lacking(a).length - lacking(b).length);
  const needs = 'It needs a header row with the columns item, annotator and label, and a row for each rating.';
  if (lines.every((line) => !line.trim())) throw new InputError(`${name} is empty. ${needs}`);
  if (!best || lacking(best).length === REQUIRED.length)
    throw new InputError(`${name}:1: There is no header. ${needs}`);
  const place = `${name}:${best.index + 1}`;
  if (lacking(best).length > 0)
    throw new InputError(`${place}: There is no ${lacking(best).join(' or ')} column. ${needs}`);
  const twice = REQUIRED.find((column) => best.cells.filter((cell) => codeId(cell) === column).length > 1);
  if (twice) throw new InputError(`${place}: There are two ${twice} columns. Rename one of them.`);
  return best;
}
