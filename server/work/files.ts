import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { codeOf, InputError, messageOf } from '../../core/errors.ts';
import type { FolderListing } from './api.ts';

const MOST_ENTRIES = 2000;
const LARGEST_MB = 50;

export function withHome(written: string): string {
  return written.replace(/^~(?=$|[/\\])/, () => os.homedir());
}

/** A path as people type or paste it. One that is relative counts from where the lab was started. */
export function typedPath(written: string): string {
  return path.resolve(withHome(written.trim().replace(/^(["'])(.*)\1$/, '$2')));
}

export function isFolder(place: string): boolean {
  try {
    return fs.statSync(place).isDirectory();
  } catch {
    return false;
  }
}

export function listFolder(written: string): FolderListing {
  let folder = typedPath(written);
  while (!isFolder(folder) && folder !== path.dirname(folder)) folder = path.dirname(folder);
  const entries = explained(folder, () => fs.readdirSync(folder, { withFileTypes: true }))
    .filter(({ name }) => !name.startsWith('.'))
    .map((entry) => ({
      name: entry.name,
      folder: entry.isDirectory() || (entry.isSymbolicLink() && isFolder(path.join(folder, entry.name))),
    }))
    .sort((a, b) => Number(b.folder) - Number(a.folder) || a.name.localeCompare(b.name, 'en', { numeric: true }));
  const parent = path.dirname(folder);
  return {
    path: folder,
    prefix: path.join(folder, path.sep),
    parent: parent === folder ? undefined : parent,
    entries: entries.slice(0, MOST_ENTRIES),
    more: Math.max(0, entries.length - MOST_ENTRIES),
  };
}

export function readFile(written: string): Buffer {
  const file = typedPath(written);
  return explained(file, () => {
    const stats = fs.statSync(file);
    if (!stats.isFile()) throw new Error('it is not a file');
    if (stats.size > LARGEST_MB * 2 ** 20) throw new Error(`it is over the limit of ${LARGEST_MB} MB`);
    return fs.readFileSync(file);
  });
}

function explained<T>(place: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw new InputError(
      codeOf(error) === 'ENOENT' ? `${place} does not exist.` : `Cannot read ${place}: ${messageOf(error)}.`,
    );
  }
}
