import { encodeHTML, escapeUTF8 } from 'entities';

const ENCODERS = new Map<string, (text: string) => string>([
  ['json', (text) => JSON.stringify(text).slice(1, -1)],
  ['url', (text) => encodeURIComponent(wellFormed(text))],
  ['form', (text) => new URLSearchParams({ '': text }).toString().slice(1)],
  ['uri', (text) => encodeURI(wellFormed(text))],
  ['html', escapeUTF8],
  [
    'ascii',
    (text) =>
      JSON.stringify(text)
        .slice(1, -1)
        .replace(/[^ -~]/g, unicodeEscape),
  ],
  ['shell', (text) => text.replace(/[^\w@%+=:,./-]/g, '\\$&')],
  ['quoted', (text) => text.replaceAll("'", `'\\''`)],
  ['adb', (text) => text.replaceAll(' ', '%s')],
  ['bytes', (text) => Buffer.from(text).toString('latin1')],
]);
const DEEPEST = 3;
const CONTROLS: Record<string, string> = { '\n': 'n', '\r': 'r', '\t': 't', '\b': 'b', '\f': 'f' };
/** Hardly any encoder escapes a letter or a digit, so those forms are looked for only in text that has one. */
export const ESCAPED_LETTER = /(?:%|\\u00|\\x|&#x)(?:3\d|[46][1-9a-f]|[57][\da])|&#(?:4[89]|[5-9]\d|1[0-2]\d);/i;

export function encoded(value: string, encodings: readonly string[]): string {
  return encodings.reduce((text, name) => {
    const [, from, to] = /^(\d+)-(\d*)$/.exec(name) ?? [];
    return from ? text.slice(Number(from), to ? Number(to) : undefined) : (ENCODERS.get(name)?.(text) ?? text);
  }, value);
}

/** The encodings that turn a value into this form of it, or the nearest to them. */
export function encodingsOf(value: string, form: string): string[] {
  let chains: string[][] = [[]];
  for (let depth = 0; depth <= DEEPEST; depth++) {
    const exact = chains.find((chain) => encoded(value, chain) === form);
    if (exact) return exact;
    chains = chains.flatMap((chain) => [...ENCODERS.keys()].map((name) => [...chain, name]));
  }
  const added = (mark: string): boolean => form.split(mark).length > value.split(mark).length;
  if (added('%')) return ['url'];
  if (added(';')) return ['html'];
  return added('\\') ? ['json'] : [];
}

/** A pattern for each of a value's characters, that matches it in any mix of escapes, nested or not. */
export function characterPatterns(value: string, letters = false): string[] {
  return [...value].map((character) =>
    /[A-Za-z\d]/.test(character) && !letters ? character : `(?:${formsOf(character).join('|')})`,
  );
}

function formsOf(character: string): string[] {
  const point = character.codePointAt(0) ?? 0;
  const bytes = Buffer.from(character);
  const percent = (byte: number): string => `%(?:25){0,3}${hex(byte, 2)}`;
  const backslashes = `(?:\\\\|${percent(0x5c)}){1,8}`;
  const ampersand = `(?:&|${backslashes}u0026)(?:amp;)?`;
  const itself = [literal(character), [...bytes].map(percent).join('')];
  const entity = encodeHTML(character);
  // The longer forms come first, since a secret may end in the `%` or `&` that they start with.
  const forms = [
    `${ampersand}#(?:0*${point}|[xX]0*${hex(point, 1)});`,
    ...(/^&[a-z\d]+;$/i.test(entity) ? [`${ampersand}${entity.slice(1)}`] : []),
    character
      .split('')
      .map((unit) => `${backslashes}u${hex(unit.charCodeAt(0), 4)}`)
      .join(''),
    [...bytes].map((byte) => `${backslashes}x${hex(byte, 2)}`).join(''),
    ...(character === "'" ? [`'${backslashes}''`, `'"'"'`] : []),
    ...(character === '\n' ? [`(?:\\r|${backslashes}r|%0[dD])(?:\\n|${backslashes}n|%0[aA])`] : []),
    ...(character in CONTROLS ? [backslashes + CONTROLS[character]] : []),
    ...(/[A-Za-z\d]/.test(character) ? [] : [`${backslashes}(?:${itself.join('|')})`]),
    ...(character === ' ' ? ['\\+', '%2[bB]', '%s', '&nbsp;'] : []),
    ...itself.toReversed(),
    ...(/\s/.test(character) && character !== ' ' ? [' '] : []),
    ...(character === ' ' ? ['[\\n\\u00a0]'] : []),
    ...(bytes.length > 1 ? [literal(bytes.toString('latin1'))] : []),
  ];
  return [...new Set(forms)];
}

function hex(number: number, digits: number): string {
  return number
    .toString(16)
    .padStart(digits, '0')
    .replace(/[a-f]/g, (letter) => `[${letter}${letter.toUpperCase()}]`);
}

function literal(text: string): string {
  return text.replace(/[^A-Za-z\d]/g, unicodeEscape);
}

function unicodeEscape(unit: string): string {
  return `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
}

function wellFormed(text: string): string {
  return Buffer.from(text).toString();
}
