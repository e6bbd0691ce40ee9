import { parseJson, type Fields } from '../../core/json.ts';
import { remembered } from '../remembered.ts';

/** The JSON in a text, even inside a code fence, tags or prose, as a forgiving agent would find it. */
export function findJson(text: string): unknown {
  const fenced = text.split('```', 2)[1]?.replace(/^\w+/, '');
  const between = (open: string, close: string): unknown =>
    text.includes(open) ? ifJson(text.slice(text.indexOf(open), text.lastIndexOf(close) + 1)) : undefined;
  return ifJson(text) ?? ifJson(fenced ?? '') ?? between('{', '}') ?? between('[{', ']');
}

/** A parse that fails is costly, so what plainly is not JSON is not tried. */
function ifJson(text: string): unknown {
  return /^\s*(\{\s*["}]|\[\s*([[\]{"tfn-]|[\d.]+\s*(,|\]\s*$))|"|(-?[\d.e+-]+|true|false)\s*$)/.test(text)
    ? parseJson(text)
    : undefined;
}

/** An identifier's words in lower case, joined by `_`. */
export const snakeCase = remembered((identifier) =>
  identifier
    .replace(/([a-z\d])([A-Z])/g, '$1_$2')
    .toLowerCase()
    .replace(/[^a-z\d]+/g, '_')
    .replace(/^_|_$/g, ''),
);

/** The words of an identifier, in lower case, whichever way it joins them. */
export function wordsOf(identifier: string): string[] {
  return snakeCase(identifier).split('_').filter(Boolean);
}

const indexes = new WeakMap<Fields, Map<string, string>>();

/** The values of the fields with these names, in the order of the names. `element_id` also finds `elementId`. */
export function valuesOf(fields: Fields, names: readonly string[]): unknown[] {
  let index = indexes.get(fields);
  if (!index) indexes.set(fields, (index = new Map(Object.keys(fields).map((key) => [snakeCase(key), key]))));
  const values: unknown[] = [];
  for (const name of names) {
    const key = index.get(name);
    const value = key === undefined ? undefined : fields[key];
    if (value !== undefined && value !== null) values.push(value);
  }
  return values;
}

export function textField(fields: Fields, names: readonly string[]): string | undefined {
  return valuesOf(fields, names).find((value): value is string => typeof value === 'string' && value.trim() !== '');
}
