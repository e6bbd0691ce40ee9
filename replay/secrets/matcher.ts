import { HIDDEN, placeholderOf } from '../../core/secrets.ts';
import { characterPatterns, encodingsOf, ESCAPED_LETTER } from './encodings.ts';
import type { Replacement, Site } from './rewriter.ts';
import { isVocabulary, isWeak, type Secret } from './secret.ts';

/** Keys whose values are structure, in the lab's records, in model traffic and in rrweb's. */
const STRUCTURAL =
  /^(type|kind|role|id|\w+Id|\w+_id|states|path|phase|via|by|window|document|change|level|stream|source|dialect|model|method|mime|op|button|modifiers|stop|what|outcome|mode|surface|pattern|primary|secondary|campaign|runs|tasks|createdAt|at|required|event|object|tagName|class|style|for|autocomplete|_cssText|selector)$/;
const NUMBER_KEYS = /pin|pass|secret|code$|text|value|otp|token$|card|number|cvv|cvc/i;
const UNMISTAKABLE_DIGITS = 9;
const AFTER_ESCAPE = String.raw`(?<=\\[nrtbf]|\\u[\da-fA-F]{4}|%[\dA-Fa-f]{2}|%s|\[[\d;]{0,12}m)`;
const WORD_START = String.raw`(?:(?<![A-Za-z\d_])|${AFTER_ESCAPE})`;
const WORD_END = String.raw`(?![A-Za-z\d_])`;
/** Not within a decimal, a date, a time, an id or an address's port. */
const NUMBER_START = String.raw`(?<!\d[./-]|(?:\b\d\d|\.\d{1,3}|localhost|\]):|&#)`;
const NUMBER_END = String.raw`(?![./-]\d|:\d\d\b)`;
/** Not as the name of a field, an attribute, a variable or a selector. */
const VALUE_START = String.raw`(?<![#$<-]|[\w)]\.|\b(?:type|name|id|for|class|autocomplete)=\\*["']?|\b(?:const|let|var) )`;
const VALUE_END = String.raw`(?!\\*["']?(?::|\s?=)|[(-]|\.\w)`;
const ANCHOR = 12;
const LONGEST_SPELT = 200;
const ELLIPSIS = /…|\.\.\./g;
const SHORTEST_BY_ELLIPSIS = 4;
const SHORTEST_BY_END = 6;
/** Nothing shorter is cut to a limit. */
const CUT_FROM = 60;
const SHORTEST_PREFIX = 3;

/** Finds one secret in plain text, in any escapes. */
export class Matcher {
  readonly secret: Secret;
  private readonly weak: boolean;
  /** Letters that every usual form of it holds, which are far quicker to look for than the pattern. */
  private readonly anchor: string;
  private readonly patterns = new Map<boolean, RegExp>();
  private readonly placeholders = new Map<string, string>();
  private prefixPattern?: RegExp;

  constructor(secret: Secret) {
    this.secret = secret;
    this.weak = isWeak(secret.value);
    const words = secret.value.match(/[A-Za-z\d]+/g) ?? [];
    this.anchor = words.reduce((longest, word) => (word.length > longest.length ? word : longest), '').slice(-ANCHOR);
  }

  /** `escapedLetters`: what `ESCAPED_LETTER` says of the text, which is the same for every secret. */
  find(text: string, site: Site, escapedLetters = ESCAPED_LETTER.test(text)): Replacement[] {
    const { value, name } = this.secret;
    if (site.number) {
      const is = text === value && (value.length >= UNMISTAKABLE_DIGITS || NUMBER_KEYS.test(site.key ?? ''));
      return is ? [{ offset: 0, length: text.length, text: placeholderOf(name), names: [name] }] : [];
    }
    if (this.weak && value.length < UNMISTAKABLE_DIGITS && isStructure(site)) return [];
    // A password may be "assistant" or "navigation".
    if (text === value && /^[a-z]{1,14}$/.test(value) && isStructure(site)) return [];
    const letters = escapedLetters && value.length <= LONGEST_SPELT;
    const found = text.length >= value.length && (letters || text.includes(this.anchor));
    const whole = (found ? [...text.matchAll(this.pattern(letters))] : []).map(({ 0: form, index }) => ({
      offset: index,
      length: form.length,
      text: this.placeholder(form),
      names: [name],
    }));
    return this.weak || site.opaque ? whole : [...whole, ...this.stumps(text)];
  }

  /** What there is of it while it is being typed. */
  prefixes(text: string, site: Site): Replacement[] {
    const { value } = this.secret;
    if (site.number || isStructure(site) || value.length <= SHORTEST_PREFIX) return [];
    const characters = characterPatterns(value).slice(0, LONGEST_SPELT);
    this.prefixPattern ??= new RegExp(
      WORD_START +
        characters.slice(0, SHORTEST_PREFIX).join('') +
        characters.slice(SHORTEST_PREFIX).reduceRight((rest, character) => `(?:${character}${rest})?`, '') +
        WORD_END,
      'g',
    );
    return [...text.matchAll(this.prefixPattern)]
      .filter(([prefix]) => !isVocabulary(prefix))
      .map(({ 0: prefix, index }) => hidden(index, prefix.length));
  }

  /** What is left of it where a text was cut short. */
  private stumps(text: string): Replacement[] {
    const { value } = this.secret;
    const cuts = text.includes('…') || text.includes('...') ? [...text.matchAll(ELLIPSIS)] : [];
    const stumps = cuts.flatMap(({ 0: mark, index }) => [
      this.startBefore(text, index, SHORTEST_BY_ELLIPSIS),
      this.endAfter(text, index + mark.length, SHORTEST_BY_ELLIPSIS),
    ]);
    if (text.length >= CUT_FROM) {
      const [from, to] = [text.startsWith('"') ? 1 : 0, text.length - (text.endsWith('"') ? 1 : 0)];
      const edges = [this.startBefore(text, to, SHORTEST_BY_END), this.endAfter(text, from, SHORTEST_BY_END)];
      // A text may well end in the word that a secret begins with.
      stumps.push(
        ...edges.filter((edge) => edge && /.[^a-z ]/.test(text.slice(edge.offset, edge.offset + edge.length))),
      );
    }
    return stumps.filter((stump): stump is Replacement => stump !== undefined && stump.length < value.length);
  }

  private startBefore(text: string, end: number, shortest: number): Replacement | undefined {
    const { value } = this.secret;
    const near = text.slice(Math.max(0, end - value.length), end);
    const start = value.slice(0, shortest);
    for (let at = near.indexOf(start); at !== -1; at = near.indexOf(start, at + 1))
      if (value.startsWith(near.slice(at))) return hidden(end - near.length + at, near.length - at);
    return undefined;
  }

  private endAfter(text: string, start: number, shortest: number): Replacement | undefined {
    const { value } = this.secret;
    const first = text.slice(start, start + shortest);
    if (first.length < shortest) return undefined;
    for (let at = value.indexOf(first); at !== -1; at = value.indexOf(first, at + 1))
      if (text.startsWith(value.slice(at), start)) return hidden(start, value.length - at);
    return undefined;
  }

  private pattern(letters: boolean): RegExp {
    let pattern = this.patterns.get(letters);
    if (!pattern) {
      const { value } = this.secret;
      const [before, after] = this.weak ? boundsOf(value) : ['', ''];
      pattern = new RegExp(before + characterPatterns(value, letters).join('') + after, 'g');
      this.patterns.set(letters, pattern);
    }
    return pattern;
  }

  private placeholder(form: string): string {
    const { name, value } = this.secret;
    const placeholder = this.placeholders.get(form) ?? placeholderOf(name, encodingsOf(value, form));
    this.placeholders.set(form, placeholder);
    return placeholder;
  }
}

function boundsOf(value: string): [string, string] {
  if (value.length < 3) return [String.raw`(?<=^|["'])`, String.raw`(?=$|\\*["'](?!:))`];
  if (/^\d+$/.test(value)) return [WORD_START + NUMBER_START, WORD_END + NUMBER_END];
  if (isVocabulary(value)) return [WORD_START + VALUE_START, WORD_END + VALUE_END];
  return [/^\w/.test(value) ? WORD_START : '', /\w$/.test(value) ? WORD_END : ''];
}

function isStructure({ key = '', parent, opaque }: Site): boolean {
  return opaque === true || STRUCTURAL.test(key) || (key === 'name' && parent === 'attributes');
}

function hidden(offset: number, length: number): Replacement {
  return { offset, length, text: HIDDEN, names: [] };
}
