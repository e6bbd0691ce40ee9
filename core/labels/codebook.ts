import { OTHER_LABELS, PATTERNS, type Phase } from '../taxonomy.ts';
import type { Entry } from './entry.ts';
import { EXAMPLES } from './examples.ts';

/** A label that annotators can give. */
export interface Code {
  id: string;
  name: string;
  definition: string;
  example: string;
  /** Only the taxonomy's patterns have one. */
  phase: Phase | null;
  /** No longer offered. Labels that gave it still stand. */
  retired: boolean;
  /** Labels that gave it now count as this code. */
  mergedInto: string | null;
}

export type Codebook = readonly Code[];

const BUILT_IN: Codebook = Object.entries({ ...PATTERNS, ...OTHER_LABELS }).map(([id, code]) => ({
  id,
  name: code.name,
  definition: code.definition,
  example: EXAMPLES[id as keyof typeof EXAMPLES],
  phase: 'phase' in code ? code.phase : null,
  retired: false,
  mergedInto: null,
}));

/** The taxonomy after a team's edits, which are given oldest first. */
export function codebookOf(entries: readonly Entry[]): Codebook {
  const codes = new Map(BUILT_IN.map((code) => [code.id, { ...code }]));
  for (const entry of entries) {
    if (entry.type !== 'define') continue;
    const { code: id, name, definition, example } = entry;
    codes.set(id, { phase: null, retired: false, mergedInto: null, ...codes.get(id), id, name, definition, example });
  }
  const codebook = [...codes.values()];
  for (const entry of entries) {
    const code = 'code' in entry ? codes.get(entry.code) : undefined;
    if (!code) continue;
    if (entry.type === 'retire') code.retired = true;
    if (entry.type === 'restore') Object.assign(code, { retired: false, mergedInto: null });
    // Two machines may each have merged one code into the other. The earlier merge stands.
    if (entry.type === 'merge' && !mergePath(codebook, entry.into).includes(code.id)) code.mergedInto = entry.into;
  }
  return codebook;
}

function mergePath(codebook: Codebook, id: string): string[] {
  const into = codeWithId(codebook, id)?.mergedInto;
  return into ? [id, ...mergePath(codebook, into)] : [id];
}

export function codeWithId(codebook: Codebook, id: string): Code | undefined {
  return codebook.find((code) => code.id === id);
}

/** What a code counts as, after merges. */
export function currentCode(codebook: Codebook, id: string): string {
  return mergePath(codebook, id).at(-1) ?? id;
}

/** A code whose definition has not reached this lab goes by its id. */
export function codeName(codebook: Codebook, id: string): string {
  return codeWithId(codebook, id)?.name ?? id;
}

export function offeredCodes(codebook: Codebook): Code[] {
  return codebook.filter((code) => !code.retired && code.mergedInto === null);
}

/** The id that a name gives, which is the same however the name is cased, spaced or hyphenated. */
export function codeId(name: string): string {
  const folded = name.normalize('NFKC').trim().toLowerCase();
  return folded.match(/[\p{L}\p{M}\p{N}]+/gu)?.join('-') ?? folded;
}

const spellings = new WeakMap<Codebook, Map<string, Code>>();

/** The code that a person means by an id or a name. */
export function findCode(codebook: Codebook, written: string): Code | undefined {
  const squeezed = (text: string): string => codeId(text).replaceAll('-', '');
  // An import asks this for every cell. Ids come last, so that they win over names.
  const index =
    spellings.get(codebook) ??
    new Map((['name', 'id'] as const).flatMap((field) => codebook.map((code) => [squeezed(code[field]), code])));
  spellings.set(codebook, index);
  return codeWithId(codebook, written) ?? index.get(squeezed(written));
}
