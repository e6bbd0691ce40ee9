import { z } from 'zod';
import { joinCommand } from '../../../core/join-command.ts';
import { isFields, parseJson, type Fields } from '../../../core/json.ts';

export const TASK_EXTENSIONS = ['yaml', 'yml', 'json'];

/** A task that is being written. The form edits the keys that it knows, and leaves the others as they are. */
const draftSchema = z.object({
  written: z.record(z.string(), z.unknown()),
  /** Empty for the usual place. */
  file: z.string(),
  /** What the file held when the draft began, as JSON. */
  base: z.string().optional(),
  /** The name of the file that it was dropped as. */
  dropped: z.string().optional(),
});
export type Draft = z.infer<typeof draftSchema>;

export const NEW_DRAFT: Draft = { written: { surface: 'web', start: { url: '' }, oracle: [{ text: '' }] }, file: '' };

const keyOf = (origin: string | undefined): string => `failure-lab:draft:${origin ?? ''}`;
/** For a browser that gives no storage. */
const inMemory = new Map<string, Draft | undefined>();

/** An unsaved draft outlasts a reload and a visit to another page. `origin` is the file that it began as. */
export function keepDraft(origin: string | undefined, draft: Draft | undefined): void {
  inMemory.set(keyOf(origin), draft);
  try {
    if (draft) sessionStorage.setItem(keyOf(origin), JSON.stringify(draft));
    else sessionStorage.removeItem(keyOf(origin));
  } catch {
    // It lasts as long as the page.
  }
}

export function keptDraft(origin: string | undefined): Draft | undefined {
  try {
    return (
      inMemory.get(keyOf(origin)) ?? draftSchema.safeParse(parseJson(sessionStorage.getItem(keyOf(origin)) ?? '')).data
    );
  } catch {
    return undefined;
  }
}

export function fieldsOf(value: unknown): Fields {
  return isFields(value) ? value : {};
}

/** With one key changed. An empty text removes it. */
export function withKey(fields: Fields, key: string, value: unknown): Fields {
  const { [key]: _old, ...rest } = fields;
  return value === '' || value === undefined ? rest : { ...fields, [key]: value };
}

/** A value as one line of text. A list is taken for a command's words. */
export function asText(value: unknown): string {
  if (value === undefined || value === null) return '';
  if (!Array.isArray(value)) return typeof value === 'string' ? value : JSON.stringify(value);
  return joinCommand(value.map(asText));
}

/** Such as `file: note.txt, contains: hello`. */
export function inWords(value: unknown, nested = false): string {
  if (Array.isArray(value)) return `[${value.map((each) => inWords(each, true)).join(', ')}]`;
  if (!isFields(value)) return asText(value);
  const pairs = Object.entries(value).map(([key, each]) => `${key}: ${inWords(each, true)}`);
  return nested ? `{ ${pairs.join(', ')} }` : pairs.join(', ');
}
