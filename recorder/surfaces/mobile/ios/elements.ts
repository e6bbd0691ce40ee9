import { z } from 'zod';
import { boxSchema, type Box } from '../../../../core/ui.ts';
import { fields, items, string } from '../../../taps/model/dialects/json.ts';
import { elementId } from '../../../taps/wda/calls.ts';
import type { Wda } from '../../../taps/wda/wda.ts';
import { boxOf } from './source.ts';

/** What tells an element from others once its id has gone with its session. */
export const elementSchema = z.object({ type: z.string(), name: z.string().optional(), box: boxSchema });
export type KnownElement = z.infer<typeof elementSchema>;

export function sameBox(a: Box, b: Box): boolean {
  // XML gives whole points, and JSON fractions too.
  return (['x', 'y', 'width', 'height'] as const).every((side) => Math.abs(a[side] - b[side]) <= 1);
}

/** Rejects where the session or the element is gone. */
export async function describeElementOf(wda: Wda, session: string, id: string): Promise<KnownElement> {
  const read = (what: string): Promise<unknown> => wda.ask('GET', `/session/${session}/element/${id}/${what}`);
  // WebDriver's `name` is the tag, which here is the type.
  const [type, name, rect] = await Promise.all([read('name'), read('attribute/name'), read('rect')]);
  return { type: string(type) ?? '', name: string(name) || undefined, box: boxOf(fields(rect)) };
}

/** The id of the only element with that type and name; or where there are several, of the one in the same place. */
export async function findAgain(wda: Wda, { type, name, box }: KnownElement): Promise<string | undefined> {
  const quoted = (text: string): string => `"${text.replace(/["\\]/g, '\\$&')}"`;
  const value = `type == ${quoted(type)} AND name == ${name === undefined ? 'nil' : quoted(name)}`;
  const found = await wda.ask('POST', await wda.inSession('/elements'), { using: 'predicate string', value });
  const ids = items(found).flatMap((reference) => elementId(reference) ?? []);
  if (ids.length === 1) return ids[0];
  for (const id of ids) if (sameBox(await boxOfElement(wda, id), box)) return id;
  return undefined;
}

/** Where the element with the keyboard is. `/source` does not say, and without a session nothing does. */
export async function keyboardFocus(wda: Wda): Promise<Box | undefined> {
  if (wda.session === undefined) return undefined;
  try {
    const id = elementId(await wda.ask('GET', `/session/${wda.session}/element/active`));
    return id === undefined ? undefined : await boxOfElement(wda, id);
  } catch {
    // That nothing has it comes as an error.
    return undefined;
  }
}

async function boxOfElement(wda: Wda, id: string): Promise<Box> {
  return boxOf(fields(await wda.ask('GET', `/session/${wda.session}/element/${id}/rect`)));
}
