/** Controls, marks that turn or hide text, and line breaks other than the usual one. */
const HIDDEN = /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu;
const NAMED: Record<string, string> = { '\n': '\\n', '\r': '\\r', '\t': '\\t' };

/** Text from elsewhere on one line, with nothing in it that a terminal obeys or a reader cannot see. */
export function visible(text: string): string {
  return text.replace(HIDDEN, (mark) => NAMED[mark] ?? `\\u{${mark.codePointAt(0)?.toString(16)}}`);
}
