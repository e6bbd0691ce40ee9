import fs from 'node:fs';
import { codeOf, messageOf } from '../../core/errors.ts';
import { encodingOf } from '../../tasks/text-file.ts';

const LARGEST_MB = 1;

/** Bytes of an older encoding can only be in texts and comments, so they are no reason to refuse a file. */
export function readSource(file: string): string {
  const stats = fs.statSync(file);
  if (!stats.isFile()) throw new Error('it is not a regular file');
  if (stats.size > LARGEST_MB * 2 ** 20) throw new Error(`it is over the limit of ${LARGEST_MB} MB`);
  const data = fs.readFileSync(file);
  return new TextDecoder(encodingOf(data)).decode(data).replace(/\r\n?/g, '\n');
}

export function whyUnread(error: unknown): string {
  const code = codeOf(error);
  return code ? `it cannot be read (${code})` : messageOf(error);
}
