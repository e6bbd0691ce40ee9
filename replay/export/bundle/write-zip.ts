import fs from 'node:fs';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import yazl from 'yazl';
import { BUNDLE_FILES } from '../../../core/bundle.ts';
import { sha256 } from '../../../recorder/import/bundle/checked-bundle.ts';
import type { BundleFiles } from './contents.ts';

/** Writes the files, one in memory at a time, and then their checksums. Resolves to the zip's size. */
export async function writeZip(files: BundleFiles, file: string, signal: AbortSignal): Promise<number> {
  const zip = new yazl.ZipFile();
  const output = zip.outputStream as Readable;
  zip.on('error', (error: Error) => output.destroy(error));
  const add = (name: string, read: () => Buffer): void =>
    zip.addReadStreamLazy(name, { mode: 0o100644, forceDosTimestamp: true }, (give) => {
      try {
        give(null, Readable.from([read()], { objectMode: false }));
      } catch (error) {
        give(error, Readable.from([]));
      }
    });
  const checksums: string[] = [];
  for (const [name, read] of files) {
    add(name, () => {
      const data = read();
      checksums.push(`${sha256(data)}  ${name}\n`);
      return data;
    });
  }
  add(BUNDLE_FILES.checksums, () => Buffer.from(checksums.join('')));
  zip.end();
  await pipeline(output, fs.createWriteStream(file), { signal });
  return fs.statSync(file).size;
}
