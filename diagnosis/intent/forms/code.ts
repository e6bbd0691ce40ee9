import type { Fields } from '../../../core/json.ts';
import { textField } from '../json.ts';
import { LiteralReader, NO_COMMA, type Arguments } from '../literals.ts';
import { lacksComma } from '../points.ts';
import { nameArguments } from '../positional.ts';
import { verbOf } from '../verbs.ts';
import type { CommandForm, Written } from './form.ts';

const CALL_START = /(?:await )?((?:[a-z_]\w{0,60}\.){0,4})([a-z_]\w{0,60})(?:\(| \((?=[\d"']))/iy;
const CHAINED = /(?:\.first|\.last)?\.([a-z_]\w{0,60})\(/iy;
const STATEMENT_END = /[ \t]*(?:;|,(?= ?\w+\()|\.?\r?\n|\.?$|(?:#|\/\/).*|<\|\w+\|>|\[EOS\])/y;
const NO_STATEMENT = /(?:#|\/\/).*|(?:import|from) [\w., ]+(?:;|$)/my;

/** `tap(24)`, `click(start_box='(1,2)')`, `pyautogui.click(1, 2)`, `page.getByText('Send').click()` */
export const code: CommandForm = ({ text, marked }) => {
  if (!text.includes('(')) return [];
  const reader = new LiteralReader(/^\[\w+\(.*\)\]$/.test(text) ? text.slice(1, -1) : text);
  const lines: (Written | undefined)[] = [];
  while (reader.take(/\s*(?=\S)/y)) {
    if (reader.take(NO_STATEMENT)) continue;
    if (marked) reader.take(/(\d+\.|-) /y);
    const call = readCall(reader);
    // Words after it make it part of a sentence.
    const whole = reader.take(STATEMENT_END) !== null;
    if (!call || !whole) reader.take(/[^\n]*/y);
    lines.push(call && (whole || marked) ? call : undefined);
  }
  // Calls in the middle of prose are being talked about.
  if (!marked && !lines[0] && !lines.at(-1)) return [];
  const calls = lines.filter((call) => call !== undefined);
  const known = calls.filter(({ name }) => verbOf(name) !== 'unknown');
  return known.length > 0 || !marked ? known : calls;
};

/** The call at the reader's place, if one starts there. */
export function readCall(reader: LiteralReader): Written | undefined {
  const start = reader.take(CALL_START);
  if (!start) return undefined;
  reader.fault = undefined;
  let [name, given] = [start[2] ?? '', reader.items(')')];
  let located: Fields | undefined;
  for (let link; (link = reader.take(CHAINED));) {
    located = locatorOf(name, given) ?? located;
    [name, given] = [link[1] ?? '', reader.items(')')];
  }
  const { action, ...rest } = given.named;
  // `do(action="Tap", …)`
  if (typeof action === 'string' && verbOf(name) === 'unknown') [name, given] = [action, { ...given, named: rest }];
  const args = { ...located, ...nameArguments(name, given, start[1]?.split('.')[0]) };
  const broken = (reader.fault as string | undefined) ?? (lacksComma(args) ? NO_COMMA : undefined);
  return { name, args, form: 'code', ...(broken && { broken }) };
}

function locatorOf(name: string, given: Arguments): Fields | undefined {
  const [first] = given.positional;
  const words = textField(nameArguments('', given), ['name', 'text', 'description']);
  if (/locator|selector/i.test(name) && typeof first === 'string') return { selector: first };
  if (words !== undefined) return { name: words };
  return /by_?(text|label|placeholder|title|alt)/i.test(name) && typeof first === 'string'
    ? { name: first }
    : undefined;
}
