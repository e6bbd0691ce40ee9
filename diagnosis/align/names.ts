/** Scripts that put no space between words. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/gu;

/** With no spaces, since agents differ on whether a line break or an inner element makes one. */
export function normal(name: string): string {
  return name.toLowerCase().replace(/\s+/g, '');
}

/** Only the words, in lower case, each with a space on both sides. */
export function spaced(text: string): string {
  const lower = ` ${text.toLowerCase()} `;
  // Unicode's classes are slow, and most text needs none.
  if (!/[^\t-~]/.test(lower)) return lower.replace(/[^a-z\d]+/g, ' ');
  return lower.replace(UNSPACED, ' $& ').replace(/[^\p{L}\p{N}]+/gu, ' ');
}

export function answersTo(element: { name: string }, name: string): boolean {
  if (element.name.trimStart()[0]?.toLowerCase() !== name.trimStart()[0]?.toLowerCase()) return false;
  const [own, wanted] = [normal(element.name), normal(name)];
  if (own === '' || own === wanted) return own !== '';
  const cutShort = wanted.endsWith('…') ? wanted.slice(0, -1) : wanted.endsWith('...') ? wanted.slice(0, -3) : '';
  return cutShort.length >= 8 && own.startsWith(cutShort);
}

export function mentions(text: string, name: string): boolean {
  const words = spaced(name);
  return words !== ' ' && spaced(text).includes(words);
}
