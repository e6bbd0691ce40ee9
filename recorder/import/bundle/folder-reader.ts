import fs from 'node:fs';
import path from 'node:path';
import { InputError, messageOf } from '../../../core/errors.ts';
import { formatSize } from '../../../core/file-size.ts';
import { visible } from '../../../core/visible.ts';
import { LITTER, pathProblem, ZIP_LIMITS, type ZipEntry, type ZipReader } from '../zip-reader.ts';

export type BundleReader = Pick<ZipReader, 'entries' | 'has' | 'read'>;

/** A bundle that has been unpacked, as Safari does to a download. It is held to a zip's rules and limits. */
export function readFolder(folder: string): BundleReader {
  const entries: ZipEntry[] = [];
  let total = 0;
  const list = (inner: string): void => {
    for (const child of reading(inner || '.', () => fs.readdirSync(path.join(folder, inner)))) {
      const name = inner ? `${inner}/${child}` : child;
      if (LITTER.test(name)) continue;
      const status = reading(name, () => fs.lstatSync(path.join(folder, name)));
      const problem = pathProblem(name) ?? kindProblem(status);
      if (problem) refuse(`"${visible(name)}" ${problem}`);
      if (status.isDirectory()) list(name);
      else if (entries.push({ name, size: status.size }) > ZIP_LIMITS.entries)
        refuse(`it has over ${ZIP_LIMITS.entries} files, which is the limit`);
      else if ((total += status.size) > ZIP_LIMITS.totalBytes)
        refuse(`it holds over ${formatSize(ZIP_LIMITS.totalBytes)}, which is the limit`);
    }
  };
  list('');
  const names = new Set(entries.map(({ name }) => name));
  return {
    entries,
    has: (name) => names.has(name),
    read: (name) => Promise.resolve(reading(name, () => fs.readFileSync(path.join(folder, name)))),
  };
}

function kindProblem(status: fs.Stats): string | undefined {
  if (status.isDirectory()) return undefined;
  if (!status.isFile()) return `is ${status.isSymbolicLink() ? 'a link' : 'a device or a pipe'}, and not a file`;
  return status.size > ZIP_LIMITS.entryBytes
    ? `is over ${formatSize(ZIP_LIMITS.entryBytes)}, the limit for one file`
    : undefined;
}

function reading<T>(name: string, read: () => T): T {
  try {
    return read();
  } catch (error) {
    return refuse(`"${visible(name)}" cannot be read (${visible(messageOf(error))})`);
  }
}

function refuse(why: string): never {
  throw new InputError(`This unpacked bundle is refused: ${why}.`);
}
