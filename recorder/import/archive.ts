import fs from 'node:fs';
import path from 'node:path';
import { BUNDLE_FILES } from '../../core/bundle.ts';
import type { Scope } from '../process/scope.ts';
import { ZipReader } from './zip-reader.ts';

/** No importer reads a video, and those of a benchmark's results are most of its size. */
const UNUSED = /\.(mp4|webm|mov|mkv)$/i;

/** Unpacks a zip that may hold recordings into a temporary folder. Undefined for a bundle, and for any other zip. */
export async function unpackArchive(file: string, scope: Scope, signal: AbortSignal): Promise<string | undefined> {
  const zip = await ZipReader.open(file);
  try {
    const names = zip.entries.map(({ name }) => name).filter((name) => !UNUSED.test(name));
    const isBundle = zip.has(BUNDLE_FILES.index) || zip.has(BUNDLE_FILES.checksums);
    if (isBundle || !names.some((name) => /\.(jsonl?|zip|faillab|trace)$/i.test(name))) return undefined;
    // A log may take its task's name from its folder, which is why the one that wraps the zip is put back.
    const folder = path.join(scope.tempFolder(), path.basename(file).replace(/(?<=\w)(\.atif)?\.zip$/i, ''));
    const top = path.join(folder, zip.wrapper);
    for (const name of names) {
      signal.throwIfAborted();
      await fs.promises.mkdir(path.dirname(path.join(top, name)), { recursive: true });
      await fs.promises.writeFile(path.join(top, name), await zip.read(name));
    }
    return folder;
  } finally {
    zip.close();
  }
}
