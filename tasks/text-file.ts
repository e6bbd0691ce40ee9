import fs from 'node:fs';
import { codeOf, InputError, messageOf } from '../core/errors.ts';

/** Reads a file that a person saved, as UTF-8 or UTF-16, with or without a byte order mark, with any line ends. */
export function readTextFile(file: string, maxBytes: number): string {
  let data: Buffer;
  try {
    if (fs.statSync(file).size > maxBytes) throw new Error(`it is over the limit of ${maxBytes / 2 ** 20} MB`);
    data = fs.readFileSync(file);
  } catch (error) {
    throw new InputError(
      codeOf(error) === 'ENOENT' ? `${file} does not exist.` : `Cannot read ${file}: ${messageOf(error)}.`,
    );
  }
  return decodeText(file, data);
}

export function decodeText(file: string, data: Buffer): string {
  const encoding = encodingOf(data);
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(data).replace(/\r\n?/g, '\n');
  } catch {
    // Which legacy encoding it is in cannot be told, and a wrong guess would change what the oracle looks for.
    const line = new TextDecoder(encoding).decode(data).split('\uFFFD')[0]?.split('\n').length;
    throw new InputError(`${file}:${line}: this is not ${encoding.toUpperCase()} text. Save the file as UTF-8.`);
  }
}

export function encodingOf([first, second]: Buffer): string {
  if ((first === 0xff && second === 0xfe) || (first !== 0 && second === 0)) return 'utf-16le';
  return (first === 0xfe && second === 0xff) || (first === 0 && second !== 0) ? 'utf-16be' : 'utf-8';
}
