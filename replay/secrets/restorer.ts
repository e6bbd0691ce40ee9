import { HOME_PLACEHOLDER, PLACEHOLDER } from '../../core/secrets.ts';
import { encoded } from './encodings.ts';
import { merged, Rewriter } from './rewriter.ts';
import type { Secret } from './secret.ts';

/** Puts values back where their placeholders are, in the encodings that each one names. Any other stays. */
export function restorerOf(secrets: readonly Secret[], home: string): Rewriter {
  const values = new Map(secrets.map(({ name, value }) => [name, value]));
  return new Rewriter((text) => {
    const found = [...text.matchAll(PLACEHOLDER)].flatMap(({ 0: whole, 1: name = '', 2: encodings = '', index }) => {
      const value = values.get(name);
      if (value === undefined) return [];
      return { offset: index, length: whole.length, text: encoded(value, encodings.split('|')), names: [name] };
    });
    for (let at = text.indexOf(HOME_PLACEHOLDER); at !== -1; at = text.indexOf(HOME_PLACEHOLDER, at + 1))
      found.push({ offset: at, length: HOME_PLACEHOLDER.length, text: home, names: [] });
    return merged(found);
  });
}
