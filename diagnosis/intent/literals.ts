import type { Fields } from '../../core/json.ts';

export interface Arguments {
  positional: unknown[];
  named: Fields;
}

const MAX_DEPTH = 12;
const CLOSERS: Record<string, string> = { '(': ')', '[': ']', '{': '}' };
const ESCAPES: Record<string, string> = { n: '\n', t: '\t', r: '\r', '\\': '\\', '"': '"', "'": "'", '/': '/' };
const CONSTANTS = new Map<string, unknown>(
  Object.entries({ true: true, True: true, false: false, False: false, null: null, None: null }),
);
const NUMBER = /^[-+]?\d+(\.\d+)?$/;
export const NO_COMMA = 'a comma is missing between its numbers';

/**
 * Reads values as Python, JavaScript or JSON write them, in one pass. It never gives up: a call that no real parser
 * would accept still shows what was meant, and `fault` says what is wrong with it.
 */
export class LiteralReader {
  readonly text: string;
  at: number;
  fault: string | undefined;

  constructor(text: string, at = 0) {
    this.text = text;
    this.at = at;
  }

  /** Moves past a sticky pattern, if it is next. */
  take(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.at;
    const found = pattern.exec(this.text);
    if (found) this.at = pattern.lastIndex;
    return found;
  }

  /** What stands between an opening bracket, already read, and its `closer`. */
  items(closer: string, depth = 0): Arguments {
    const positional: unknown[] = [];
    const named: [string, unknown][] = [];
    for (;;) {
      this.take(/[\s,]*/y);
      const next = this.text.charAt(this.at);
      if (next === '' || ')]}'.includes(next)) {
        if (next !== closer) this.fault ??= `its closing ${closer} is missing`;
        if (next) this.at++;
        return { positional, named: Object.fromEntries(named) };
      }
      const key = this.take(/(?:"([^"\n]{0,80})"|'([^'\n]{0,80})'|([a-z_]\w{0,80})) ?(?:=(?!=)|:(?!\/\/))\s*/iy);
      const value = this.value(depth + 1);
      const more = typeof value === 'number' ? this.moreNumbers() : [];
      if (key) named.push([key[1] ?? key[2] ?? key[3] ?? '', more.length > 0 ? [value, ...more] : value]);
      else for (const each of [value, ...more]) positional.push(each);
      if (!this.take(/\s*(?=[,)\]}]|$)/y)) this.fault ??= 'a comma is missing between its arguments';
    }
  }

  value(depth = 0): unknown {
    const closer = CLOSERS[this.text.charAt(this.at)];
    if (closer && depth < MAX_DEPTH) {
      this.at++;
      const { positional, named } = this.items(closer, depth);
      return closer === '}' || (positional.length === 0 && Object.keys(named).length > 0) ? named : positional;
    }
    const quote = this.take(/[rfu]?("""|'''|["'`])/y)?.[1];
    if (quote) return this.string(quote);
    const bare = (this.take(/[-+]?\d+(?:\.\d+)?(?=\s+(?:[-\d"']|\w+=))|[^,)\]}\n]*/y)?.[0] ?? '').trim();
    if (NUMBER.test(bare)) return Number(bare);
    return CONSTANTS.has(bare) ? CONSTANTS.get(bare) : bare;
  }

  private moreNumbers(): number[] {
    const numbers: number[] = [];
    for (let found; (found = this.take(/\s+(-?\d+(?:\.\d+)?)/y));) numbers.push(Number(found[1]));
    if (numbers.length > 0) this.fault ??= NO_COMMA;
    return numbers;
  }

  /** Models leave quotes unescaped, and agents put up with it, so one ends the string only where a value may end. */
  private string(quote: string): string {
    let text = '';
    while (this.at < this.text.length) {
      text += this.take(/[^\\"'`]*/y)?.[0] ?? '';
      const escape = this.take(/\\(?:u([\da-fA-F]{4})|([^]))/y);
      if (escape) {
        text += escape[1] ? String.fromCharCode(parseInt(escape[1], 16)) : (ESCAPES[escape[2] ?? ''] ?? escape[0]);
      } else if (this.text.startsWith(quote, this.at)) {
        this.at += quote.length;
        if (this.take(/(?=\s*(?:[,)\]}]|$)|\s+(?:\w+=|"\w+":))/y)) return text;
        text += quote;
      } else text += this.text.charAt(this.at++);
    }
    this.fault ??= 'a quotation is left open';
    return text.replace(/\)\s*$/, '');
  }
}

/** A word as a number where that loses nothing, so that `007` stays as it was typed. */
export function numberOrText(word: string): string | number {
  return NUMBER.test(word) && String(Number(word)) === word ? Number(word) : word;
}
