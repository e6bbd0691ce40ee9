import { HOME_PLACEHOLDER, PLACEHOLDER, placeholderOf } from '../../core/secrets.ts';
import { credentialSpans } from './credentials.ts';
import { characterPatterns, ESCAPED_LETTER } from './encodings.ts';
import { Matcher } from './matcher.ts';
import { merged, Rewriter, type Finder, type Replacement } from './rewriter.ts';
import type { Secret } from './secret.ts';

/** The names under which what is not on the list of secrets is counted. */
export const HOME = '~';
export const IN_PLACE = { cookie: 'COOKIE', header: 'AUTH_HEADER' } as const;

export interface RedactorOptions {
  /** Folders that become `{env:HOME}`. */
  homes?: readonly string[];
  /** Whether every auth header and cookie goes too. */
  credentials?: boolean;
}

/** Replaces secrets by their placeholders. */
export function redactorOf(secrets: readonly Secret[], options: RedactorOptions = {}): Rewriter {
  return new Rewriter(finderOf(secrets, options));
}

export function finderOf(secrets: readonly Secret[], { homes = [], credentials }: RedactorOptions = {}): Finder {
  const matchers = secrets.map((secret) => new Matcher(secret));
  const folders = homes.map((home) => characterPatterns(home).join('')).join('|');
  const home = folders
    ? new RegExp(String.raw`(?:(?<![\w.-])|(?<=\\[nt]|%[\dA-F]{2}))(?:${folders})(?![\w-])`, 'g')
    : undefined;
  return outsidePlaceholders((text, site) => {
    const escapedLetters = ESCAPED_LETTER.test(text);
    const found = matchers.flatMap((matcher) => matcher.find(text, site, escapedLetters));
    for (const { offset, value, in: what } of credentials ? credentialSpans(text, site) : [])
      found.push({ offset, length: value.length, text: placeholderOf(IN_PLACE[what]), names: [IN_PLACE[what]] });
    for (const { 0: folder, index } of home ? text.matchAll(home) : [])
      found.push({ offset: index, length: folder.length, text: HOME_PLACEHOLDER, names: [HOME] });
    return found;
  });
}

/** Hides the beginnings of secrets, for the time in which they are being typed. */
export function prefixHiderOf(secrets: readonly Secret[]): Rewriter {
  const matchers = secrets.map((secret) => new Matcher(secret));
  return new Rewriter(outsidePlaceholders((text, site) => matchers.flatMap((matcher) => matcher.prefixes(text, site))));
}

/**
 * Hides the beginnings that have a whole other secret in them, as a new password may have the old one. It goes before
 * the redactor, whose placeholder would cut off the rest and leave it to be read.
 */
export function longPrefixHiderOf(typed: readonly Secret[], all: readonly Secret[]): Rewriter {
  const matchers = typed.map((secret) => new Matcher(secret));
  const findWhole = finderOf(all);
  return new Rewriter(
    outsidePlaceholders((text, site) => {
      const prefixes = matchers.flatMap((matcher) => matcher.prefixes(text, site));
      const wholes = prefixes.length > 0 ? findWhole(text, site) : [];
      return prefixes.filter(({ offset: from, length }) => {
        const met = wholes.filter((whole) => whole.offset < from + length && from < endOf(whole));
        const isPart = (whole: Replacement): boolean =>
          whole.offset >= from && endOf(whole) <= from + length && whole.length < length;
        return met.length > 0 && met.every(isPart);
      });
    }),
  );
}

const endOf = ({ offset, length }: Replacement): number => offset + length;

/** A password may well be "secret", or "PASSWORD". */
function outsidePlaceholders(find: Finder): Finder {
  return (text, site) => {
    const found = find(text, site);
    if (found.length === 0) return found;
    const placeholders = [...text.matchAll(PLACEHOLDER), ...text.matchAll(/\{env:\w+\}/g)];
    const isWithin = ({ offset, length }: Replacement): boolean =>
      placeholders.some(({ 0: whole, index }) => offset >= index && offset + length <= index + whole.length);
    return merged(found.filter((edit) => !isWithin(edit)));
  };
}
