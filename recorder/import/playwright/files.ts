import fs from 'node:fs';
import { fileWithin } from '../convert/pictures.ts';
import { isZip, type Source } from '../source.ts';
import { ZipReader } from '../zip-reader.ts';

/** A trace's files, whether or not it has been unpacked. */
export interface Files {
  /** At least those at its top. */
  names: string[];
  /** Undefined where it has no such file. */
  read(name: string): Promise<Buffer | undefined>;
  close(): void;
}

export async function openFiles(source: Source): Promise<Files | undefined> {
  if (source.isFolder) {
    const read = async (name: string): Promise<Buffer | undefined> => {
      const file = fileWithin(source.path, name);
      return file === undefined ? undefined : fs.promises.readFile(file);
    };
    return { names: fs.readdirSync(source.path), read, close() {} };
  }
  if (!isZip(source)) return undefined;
  const zip = await ZipReader.open(source.path);
  return {
    names: zip.entries.map(({ name }) => name),
    read: async (name) => (zip.has(name) ? zip.read(name) : undefined),
    close: () => zip.close(),
  };
}
