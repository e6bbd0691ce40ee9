import { createParser } from 'eventsource-parser';
import jsonc from 'jsonc-parser';
import { isFields, parseJson, type Fields } from '../../../core/json.ts';
import { fields, string } from './dialects/json.ts';

/** The JSON texts in a body: the body itself, or the data of each event. Servers mislabel streams, so it looks. */
export function documentsOf(body: string): string[] {
  if (/^\s*[[{]/.test(body)) return [body];
  const documents: string[] = [];
  createParser({ onEvent: ({ data }) => documents.push(data) }).feed(`${body}\n\n`);
  return documents;
}

/** The payloads of one document, with their paths in it. An array is a stream too, and may have been cut off. */
export function payloadsIn(document: string): { payload: Fields; path: number[] }[] {
  const value: unknown = parseJson(document) ?? (/^\s*\[/.test(document) ? jsonc.parse(document) : undefined);
  if (Array.isArray(value)) return value.map((item, index) => ({ payload: fields(item), path: [index] }));
  return isFields(value) ? [{ payload: value, path: [] }] : [];
}

export function payloadsOf(body: string): Fields[] {
  return documentsOf(body).flatMap((document) => payloadsIn(document).map(({ payload }) => payload));
}

/** What a provider says went wrong, in any of the shapes that they use. */
export function errorIn(payloads: Fields[]): string | undefined {
  for (const payload of payloads) {
    const error = payload.error ?? fields(payload.response).error ?? (payload.type === 'error' ? payload : undefined);
    if (error) return string(error) ?? string(fields(error).message) ?? JSON.stringify(error);
  }
  return undefined;
}
