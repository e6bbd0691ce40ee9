// Other tools' text files, however they were saved.
import fs from 'node:fs';
import { printParseErrorCode, visit } from 'jsonc-parser';
import type { z } from 'zod';
import { InputError, messageOf } from '../../../core/errors.ts';
import { formatSize } from '../../../core/file-size.ts';
import { parseJson } from '../../../core/json.ts';
import { encodingOf } from '../../../tasks/text-file.ts';
import type { Source } from '../source.ts';

/** Just short of the longest string that Node can hold. */
export const LARGEST_TEXT_BYTES = 500e6;

const CUT_OFF = 'It is cut off';

/** The start of a file that opens as JSON does, and otherwise nothing. */
export function jsonHead({ head }: Source): string {
  const text = new TextDecoder(encodingOf(head)).decode(head).trimStart();
  return /^[[{]/.test(text) ? text : '';
}

export function readText(file: string): string {
  let data: Buffer;
  try {
    if (fs.statSync(file).size > LARGEST_TEXT_BYTES)
      throw new Error(`it is over the limit of ${formatSize(LARGEST_TEXT_BYTES)}`);
    data = fs.readFileSync(file);
  } catch (error) {
    throw new InputError(`It cannot be read: ${messageOf(error)}.`);
  }
  return textOf(data);
}

/** A character that the end of the file cuts in two is dropped, and left for the parser to speak of. */
export function textOf(data: Buffer): string {
  const encoding = encodingOf(data);
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(data, { stream: true });
  } catch {
    const loose = new TextDecoder(encoding).decode(data);
    const line = linesOf(loose.slice(0, loose.indexOf('\uFFFD'))).length;
    throw new InputError(`Line ${line} is not ${encoding.toUpperCase()} text. Save the file as UTF-8.`);
  }
}

export function parseDocument(text: string): unknown {
  const value = parsePythonJson(text);
  if (value === undefined) throw new InputError(text.trim() === '' ? 'It is empty.' : faultIn(text.trimEnd()));
  return value;
}

/** Python writes NaN and Infinity, which JSON lacks. They are read as null. */
function parsePythonJson(text: string): unknown {
  const value = parseJson(text);
  if (value !== undefined || !/NaN|Infinity/.test(text)) return value;
  return parseJson(
    text.replace(/("[^"\\]*(?:\\.[^"\\]*)*")|NaN|-?Infinity/g, (_, quoted?: string) => quoted ?? 'null'),
  );
}

function faultIn(text: string): string {
  let fault: string | undefined;
  visit(
    text,
    {
      onError(code, offset, length, line, column) {
        const what = printParseErrorCode(code).replace(/\B[A-Z]/g, ' $&');
        const cutOff =
          offset + length >= text.length && what !== 'End Of File Expected' && !/^[\]}]$/.test(text.slice(offset));
        fault ??= cutOff
          ? `${CUT_OFF} at line ${line + 1}, in the middle of its JSON. Copy or save it again.`
          : `It is not valid JSON at line ${line + 1}, column ${column + 1} (${what.toLowerCase()}). Mend that, or save it again.`;
      },
    },
    { disallowComments: true },
  );
  return fault ?? 'It is not valid JSON. Save it again.';
}

export interface JsonLines {
  rows: { line: number; value: unknown }[];
  /** The number of a last line that is not whole, as a writer that was killed leaves it. */
  cutOff?: number;
}

/** `name` is the file's, within what is being imported. */
export function parseLines(text: string, name: string): JsonLines {
  const lines = linesOf(text.trimEnd());
  const rows: JsonLines['rows'] = [];
  for (const [index, written] of lines.entries()) {
    // Joining two files leaves a byte order mark between them, which this takes off too.
    const trimmed = written.trim();
    if (trimmed === '') continue;
    const value = parsePythonJson(trimmed);
    if (value !== undefined) rows.push({ line: index + 1, value });
    else if (index === lines.length - 1 && trimmed.startsWith('{') && faultIn(trimmed).startsWith(CUT_OFF))
      return { rows, cutOff: index + 1 };
    else throw new InputError(`Line ${index + 1} of ${name} is not whole JSON. Mend that line, or take it out.`);
  }
  return { rows };
}

function linesOf(text: string): string[] {
  return text.split(/\r\n?|\n/);
}

/** `place` says where the value lies, such as `Line 3 of traj.jsonl`. */
export function shaped<T>(schema: z.ZodType<T>, value: unknown, what: string, place = 'It'): T {
  const { data, error } = schema.safeParse(value);
  const issue = error?.issues[0];
  if (!issue) return data as T;
  const path = issue.path.map((key) => (typeof key === 'number' ? `[${key}]` : `.${String(key)}`)).join('');
  const said = issue.message.replace(/^Invalid input: /, '');
  throw new InputError(`${place} is not ${what} as it should be: ${path && `at ${path.replace(/^\./, '')}, `}${said}.`);
}
