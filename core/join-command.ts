const BARE = /^([\p{L}\d_@%+=:,./-]|\{[\w:-]+\})+$/u;

/** The line that a POSIX shell reads as these words. A placeholder such as `{cdp}` needs no quotes. */
export function joinCommand(words: string[]): string {
  return words.map((word) => (BARE.test(word) ? word : `'${word.replaceAll("'", `'"'"'`)}'`)).join(' ');
}
