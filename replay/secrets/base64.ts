import { isUtf8 } from 'node:buffer';

/** In either alphabet, perhaps wrapped as in mail, or escaped for a URL or for JSON. */
const RUN = /(?:[A-Za-z\d+/]{60,76}\r?\n){0,10000}[\w+/-]{4,}(?:(?:%2[BFbf]|\\\/)[\w+/-]*)*(?:=|%3[Dd]){0,2}/g;
const SHORTEST = 4;
const PICTURE = /^(?:iVBORw0KGgo|\\?\/9j\\?\/|UklGR|R0lGOD)/;
const INLINE_PICTURE = /(?:iVBORw0KGgo|\\*\/9j\\*\/|UklGR|R0lGOD)[\w+/-]{32}[\w+/-]*(?:\\+\/[\w+/-]*)*={0,2}/g;

/** One way to read a stretch of text as base64. */
export interface Reading {
  offset: number;
  length: number;
  /** As UTF-8 where it is text, and else a character for each byte. */
  decoded: string;
  isText: boolean;
  encode(decoded: string): string;
}

/** For each run of base64 its readings, since what stands before it may shift it by up to three characters. */
export function* base64Readings(text: string): Generator<Reading[]> {
  for (const { 0: run, index } of text.matchAll(RUN)) {
    // A word is no base64.
    if (!/.[A-Z]|[a-z]\d|\d[a-z]/.test(run) || PICTURE.test(run)) continue;
    const shifts = [0, 1, 2, 3].filter((shift) => run.length - shift >= SHORTEST);
    yield shifts.map((shift) => readingOf(run.slice(shift), index + shift));
  }
}

export function withoutInlinePictures(text: string): string {
  return text.replace(INLINE_PICTURE, '');
}

function readingOf(run: string, offset: number): Reading {
  const plain = run.replace(/%[\dA-F]{2}/gi, decodeURIComponent).replaceAll('\\', '');
  const bytes = Buffer.from(plain, 'base64');
  const isText = isUtf8(bytes) && !bytes.some((byte) => byte < 9 || (byte > 13 && byte < 27));
  const encoding = isText ? 'utf8' : 'latin1';
  const encode = (decoded: string): string => {
    let written = Buffer.from(decoded, encoding).toString('base64');
    if (/[-_]/.test(plain) && !/[+/]/.test(plain)) written = written.replaceAll('+', '-').replaceAll('/', '_');
    if (plain.replace(/\s/g, '').length % 4 !== 0) written = written.replace(/=+$/, '');
    return run.includes('%') ? encodeURIComponent(written) : written;
  };
  return { offset, length: run.length, decoded: bytes.toString(encoding), isText, encode };
}
