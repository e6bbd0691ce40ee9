import { parseJson, type Fields } from '../../core/json.ts';

/** The JSON in a text, even inside a code fence, tags or prose, as a forgiving agent would find it. */
export function findJson(text: string): unknown {
  const between = (open: string, close: string): unknown =>
    parseJson(text.slice(text.indexOf(open), text.lastIndexOf(close) + 1));
  const fenced = text.split('```')[1]?.replace(/^\w+/, '');
  return parseJson(text) ?? parseJson(fenced ?? '') ?? between('{', '}') ?? between('[{', ']');
}

/** The words of an identifier, in lower case, whichever way it joins them. */
export function wordsOf(identifier: string): string[] {
  return identifier
    .replace(/([a-z\d])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(/[^a-z\d]+/)
    .filter(Boolean);
}

/** The values of the fields with these names, in the order of the names. `element_id` also finds `elementId`. */
export function valuesOf(fields: Fields, names: readonly string[]): unknown[] {
  const byName = new Map(Object.entries(fields).map(([name, value]) => [wordsOf(name).join('_'), value]));
  return names.map((name) => byName.get(name)).filter((value) => value !== undefined && value !== null);
}

export function textField(fields: Fields, names: readonly string[]): string | undefined {
  return valuesOf(fields, names).find((value): value is string => typeof value === 'string' && value.trim() !== '');
}
