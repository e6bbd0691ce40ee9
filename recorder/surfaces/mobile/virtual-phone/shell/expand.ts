import type { Part, Script, Word } from './parse.ts';

/** What the shell knows that a word may ask for. */
export interface Surroundings {
  variable(name: string): string;
  outputOf(script: Script): Promise<string>;
  namesIn(folder: string): string[];
}

interface Field {
  text: string;
  /** The same as a regular expression, with its unquoted `*` and `?` as wildcards. */
  pattern: string;
  wild: boolean;
}

/** The arguments that a word stands for. */
export async function expandWord(word: Word, shell: Surroundings): Promise<string[]> {
  const fields: Field[] = [];
  let open: Field | undefined;
  for (const part of word) {
    const value = await valueOf(part, shell);
    const pieces = part.quoted || 'text' in part ? [value] : value.split(/[ \t\n]+/);
    pieces.forEach((piece, index) => {
      if (index > 0) open = undefined;
      if (!piece && !part.quoted) return;
      if (!open) fields.push((open = { text: '', pattern: '', wild: false }));
      const escaped = piece.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
      open.text += piece;
      open.pattern += part.quoted ? escaped : escaped.replaceAll('\\*', '.*').replaceAll('\\?', '.');
      open.wild ||= !part.quoted && /[*?]/.test(piece);
    });
  }
  return fields.flatMap((field) => {
    const paths = field.wild ? matchingPaths(field, shell) : [];
    return paths.length > 0 ? paths : [field.text];
  });
}

/** A word as one string, as in an assignment. */
export async function expandWhole(word: Word, shell: Surroundings): Promise<string> {
  let text = '';
  for (const part of word) text += await valueOf(part, shell);
  return text;
}

async function valueOf(part: Part, shell: Surroundings): Promise<string> {
  if ('text' in part) return part.text;
  return 'variable' in part ? shell.variable(part.variable) : (await shell.outputOf(part.script)).replace(/\n+$/, '');
}

function matchingPaths({ pattern }: Field, shell: Surroundings): string[] {
  let prefixes = [''];
  for (const segment of pattern.split('/')) {
    const fits = (name: string): boolean =>
      new RegExp(`^${segment}$`).test(name) && (!name.startsWith('.') || segment.startsWith('\\.'));
    prefixes = prefixes.flatMap((prefix) => {
      const names = segment ? ['.', '..', ...shell.namesIn(prefix)].filter(fits) : [''];
      return names.map((name) => `${prefix}${name}/`);
    });
  }
  return prefixes.map((prefix) => prefix.slice(0, -1));
}
