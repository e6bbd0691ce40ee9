// The warnings that a project has accepted. One is known by its code and not by its line, so it may move.
import { createHash } from 'node:crypto';
import { parse, printParseErrorCode, type ParseError } from 'jsonc-parser';
import { z } from 'zod';
import { InputError } from '../../core/errors.ts';
import { readTextFile } from '../../tasks/text-file.ts';

const VERSION = 1;
const LONGEST_CODE = 300;

const entrySchema = z.object({
  /** From the top of the checkout, so that it is the same whichever part of it is checked. */
  file: z.string(),
  rule: z.string(),
  function: z.string().optional(),
  code: z.string(),
});
export type Entry = z.infer<typeof entrySchema>;
const baselineSchema = z.object({ baseline: z.number(), accepted: z.array(entrySchema) });

export function entryOf(rule: string, file: string, name: string | undefined, line: string): Entry {
  return { file, rule, function: name, code: line.trim().replace(/\s+/g, ' ').slice(0, LONGEST_CODE) };
}

/** What a formatter changes within a line is left out. */
export function keyOf({ file, rule, function: name = '', code }: Entry): string {
  const words = code.replace(/[\s;]/g, '').replaceAll("'", '"');
  return createHash('sha256')
    .update(JSON.stringify([file, rule, name, words]).normalize())
    .digest('hex')
    .slice(0, 24);
}

export function readBaseline(file: string): Entry[] {
  const text = readTextFile(file, 50 * 2 ** 20);
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true });
  const fix = 'Mend it, or remove it and make a new one with --update-baseline.';
  if (errors[0]) {
    const line = text.slice(0, errors[0].offset).split('\n').length;
    throw new InputError(`${file}:${line}: this is not JSON (${printParseErrorCode(errors[0].error)}). ${fix}`);
  }
  const version = baselineSchema.pick({ baseline: true }).safeParse(value).data?.baseline;
  if (version === undefined) throw new InputError(`${file} is not a baseline of \`faillab check\`. Name another file.`);
  if (version > VERSION) throw new InputError(`${file} is from a newer Failure Lab. Update this one.`);
  const { data, error } = baselineSchema.safeParse(value);
  if (data) return data.accepted;
  throw new InputError(`${file}: ${error.issues[0]?.path.join('.')}: ${error.issues[0]?.message}. ${fix}`);
}

/** In an order that moved lines do not change. */
export function baselineText(entries: Entry[]): string {
  const order = (entry: Entry): string => JSON.stringify(entry);
  const accepted = entries.toSorted((a, b) => Number(order(a) > order(b)) - Number(order(a) < order(b)));
  return `${JSON.stringify({ baseline: VERSION, accepted }, null, 2)}\n`;
}

/** Each entry hides one line, so a copy of an accepted line is new. */
export class Baseline {
  private readonly slots = new Map<string, { entries: Entry[]; lines: Set<number> }>();

  constructor(entries: readonly Entry[]) {
    for (const entry of entries) {
      const slot = this.slots.get(keyOf(entry)) ?? { entries: [], lines: new Set() };
      slot.entries.push(entry);
      this.slots.set(keyOf(entry), slot);
    }
  }

  hides(entry: Entry, line: number): boolean {
    const slot = this.slots.get(keyOf(entry));
    if (slot && slot.lines.size < slot.entries.length) slot.lines.add(line);
    return slot?.lines.has(line) === true;
  }

  get known(): number {
    return [...this.slots.values()].reduce((sum, { lines }) => sum + lines.size, 0);
  }

  get unused(): Entry[] {
    return [...this.slots.values()].flatMap(({ entries, lines }) => entries.slice(lines.size));
  }
}
