import { textOf, type Message } from '../../core/model.ts';
import { isFields } from '../../core/json.ts';
import { findJson, textField, valuesOf } from '../intent/json.ts';

/** An element as the prompt listed it. */
export interface Listed {
  /** Whatever may be its name, the likeliest first. */
  names: string[];
  /** The app's own id for it. */
  id?: string;
  /** Its place among the entries that read the same, such as the `Delete` of each row. */
  among: { index: number; count: number };
}

interface Entry extends Omit<Listed, 'among'> {
  ref: string;
}

/** The ways in which a line gives its element's ref. */
const MARKS = [
  /\[ref=([\w-]+)\]/,
  /^[\s*-]*(?:\|SHADOW\(\w+\)\|)?\*?(?:\|[a-z ]+\|?)?\[@?([\w-]*\d[\w-]*)\]:?/i,
  /^[\s*-]*[(#@]?([a-z]{0,4}[-_]?\d+(?:[-_]\d+)?)(?:[.:)|]| -|(?= +[<[a-z]+\b.*["'>]))\s/i,
  /(?:^|[\s([,])(?:ref|uid|bid|index|idx|id)[=:] ?["']?([\w-]+)["']?[)\]]?/,
];
const NAMING_ATTRIBUTES = ['aria-label', 'label', 'text', 'placeholder', 'title', 'alt', 'value', 'name'];
const ROLE_WORD =
  /^[<[(]?(button|link|a|textbox|searchbox|input|textarea|checkbox|radio|combobox|select|option|menuitem|tab|switch|listitem|div|span|img|image|generic|statictext)\b[>\])]?:?/i;
const MAX_LINE = 1000;

export function isListEntry(line: string): boolean {
  return MARKS.some((mark) => mark.test(line.slice(0, MAX_LINE)));
}

/** The newest element list in a prompt. Older ones are not consulted: a ref that is only there may mean anything now. */
export function elementListOf(messages: readonly Message[]): (ref: string) => Listed | undefined {
  let lists: Entry[][] | undefined;
  return (ref) => {
    lists ??= newestLists(messages);
    const entries = lists.find((list) => list.some((entry) => entry.ref === ref));
    const entry = entries?.findLast((each) => each.ref === ref);
    if (!entries || !entry) return undefined;
    const alike = entries.filter(({ names }) => names[0] === entry.names[0]);
    return { names: entry.names, id: entry.id, among: { index: alike.indexOf(entry), count: alike.length } };
  };
}

/** One list for each kind of mark, the surest first, so that a numbered plan is not taken for the elements. */
function newestLists(messages: readonly Message[]): Entry[][] {
  const newest: Entry[][] = [];
  let read = 0;
  // Bounded, or a run that keeps its history would take quadratic time.
  for (let at = messages.length - 1; at >= 0 && read < 12; at--) {
    const message = messages[at];
    if (!message || message.role === 'assistant') continue;
    if (message.role === 'system' && newest.some((list) => list.length > 0)) break;
    read++;
    const text = textOf(message.parts);
    const lines = text.split('\n').map((line) => line.slice(0, MAX_LINE));
    const lists = [jsonEntries(findJson(text), 0), ...MARKS.map((mark) => markedEntries(lines, mark))];
    lists.forEach((list, kind) => (newest[kind] = newest[kind]?.length ? newest[kind] : list));
    if (lists.some((list) => list.length > 1)) break;
  }
  return newest;
}

function markedEntries(lines: string[], mark: RegExp): Entry[] {
  return lines.flatMap((line, at) => {
    const found = mark.exec(line);
    if (!found?.[1]) return [];
    const below: string[] = [];
    // Some lists put an element's text on the lines under it.
    for (const next of lines.slice(at + 1, at + 5)) {
      if (indentOf(next) <= indentOf(line) || mark.test(next)) break;
      if (!/^\s*(<|- \/)/.test(next)) below.push(next.trim());
    }
    return [{ ref: found[1], ...describe(line.replace(mark, ' ').replace(/^[\s*-]+/, ''), below) }];
  });
}

function describe(line: string, below: string[]): Omit<Entry, 'ref'> {
  const attribute = (name: string): string | undefined =>
    new RegExp(`\\s${name}=(?:"([^"]*)"|'([^']*)'|(.*?)(?= [\\w-]+=| ?/?>|$))`).exec(line)?.slice(1).find(Boolean);
  const quoted = /(?<![=\w])(?:"((?:[^"\\]|\\.)+)"|'(.+?)'(?!\w))/.exec(line)?.slice(1).find(Boolean);
  const rest = line
    .replace(/<[^>]*>|\[[^\]]*\]|\s[\w-]+=("[^"]*"|\S*)/g, ' ')
    .trim()
    .replace(line.startsWith('<') ? /^/ : ROLE_WORD, '')
    .replace(/^[\w, ]*: |^:$/, '');
  const [label, ...others] = NAMING_ATTRIBUTES.map(attribute);
  const names = [label, quoted?.replace(/\\(.)/g, '$1'), quoted ? '' : rest, below.join(' '), ...others, below[0]];
  return { names: names.flatMap((name) => name?.trim() || []), id: attribute('id') };
}

function jsonEntries(value: unknown, depth: number): Entry[] {
  if (depth > 30 || typeof value !== 'object' || value === null) return [];
  const below = Object.values(value).flatMap((inner) => jsonEntries(inner, depth + 1));
  if (!isFields(value)) return below;
  const [ref] = valuesOf(value, ['ref', 'index', 'idx', 'uid', 'element_id', 'id']);
  const name = textField(value, ['name', 'label', 'aria_label', 'text', 'placeholder', 'title']);
  const listed = name !== undefined && (typeof ref === 'string' || typeof ref === 'number');
  return listed ? [{ ref: String(ref), names: [name] }, ...below] : below;
}

function indentOf(line: string): number {
  return line.length - line.trimStart().length;
}
