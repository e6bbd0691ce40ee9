import fs from 'node:fs';
import { InputError, messageOf } from '../../core/errors.ts';

const HEAD_BYTES = 65_536;

/** A file or a folder that may be imported. */
export interface Source {
  /** Absolute. */
  path: string;
  isFolder: boolean;
  /** A file's first bytes. */
  head: Buffer;
}

export function openSource(path: string): Source {
  const stats = fs.statSync(path, { throwIfNoEntry: false });
  if (!stats) throw new InputError('It does not exist.');
  if (stats.isDirectory()) return { path, isFolder: true, head: Buffer.alloc(0) };
  if (!stats.isFile()) throw new InputError('It is neither a file nor a folder. Save it to a file first.');
  return { path, isFolder: false, head: headOf(path) };
}

export function isZip({ head }: Source): boolean {
  return ['504b0304', '504b0506'].includes(head.toString('hex', 0, 4));
}

function headOf(path: string): Buffer {
  let file: number | undefined;
  try {
    file = fs.openSync(path, 'r');
    const head = Buffer.alloc(HEAD_BYTES);
    return head.subarray(0, fs.readSync(file, head));
  } catch (error) {
    throw new InputError(`It cannot be read: ${messageOf(error)}.`);
  } finally {
    if (file !== undefined) fs.closeSync(file);
  }
}
