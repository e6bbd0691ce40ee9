import fs from 'node:fs';
import path from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { InputError, messageOf } from '../../core/errors.ts';
import type { Scope } from '../process/scope.ts';
import { unpackArchive } from './archive.ts';
import { bundle } from './bundle/importer.ts';
import { parseDocument, readText } from './convert/text.ts';
import type { Importer } from './importer.ts';
import { IMPORTERS } from './list.ts';
import { isZip, openSource, type Source } from './source.ts';

/** A recording, or what should have been one. `name` is as the user would write it. */
export type Found = { name: string; path: string } & ({ importer: Importer } | { problem: string });

export interface Search {
  found: Found[];
  passedOver: string[];
}

const MOST_ENTRIES = 1_000_000;
const SKIPPED = /^(\.|node_modules$|__MACOSX$|__pycache__$)/;
const KINDS = new Intl.ListFormat('en', { type: 'disjunction' });

/** The recordings among files and within folders, each once. `except` is not looked into, and `scope` owns what is unpacked. */
export async function findRecordings(
  given: { name: string; path: string }[],
  except: string,
  scope: Scope,
  signal: AbortSignal,
): Promise<Search> {
  const search: Search = { found: [], passedOver: [] };
  const seen = new Set<string>();
  const kinds = KINDS.format(IMPORTERS.map(({ what }) => what));

  const look = async (name: string, place: string, named: boolean, inZip = false): Promise<void> => {
    await setImmediate();
    if (signal.aborted) return;
    if (seen.size >= MOST_ENTRIES)
      throw new InputError(
        `There are over ${MOST_ENTRIES.toLocaleString('en')} files to look through. Name a folder further in.`,
      );
    let folder = place;
    let entries: string[];
    try {
      const stats = fs.statSync(place, { throwIfNoEntry: false });
      if (!named && !stats?.isFile() && !stats?.isDirectory()) return;
      const source = openSource(place);
      const real = fs.realpathSync(place);
      if (seen.has(real) || (!named && place === except)) return;
      seen.add(real);
      const importer = await importerOf(source);
      // One zip within another is not unpacked, or its limits would multiply.
      const unpacked = importer === bundle && !inZip ? await unpackArchive(place, scope, signal) : undefined;
      const top = unpacked && (await importerOf(openSource(unpacked)));
      if (top) return void search.found.push({ name, path: unpacked, importer: top });
      if (unpacked) folder = unpacked;
      else if (importer) return void search.found.push({ name, path: place, importer });
      else if (!source.isFolder) {
        // A JSON file that is cut off before it says what it is should be named all the same.
        if (/\.json$/i.test(name) || (named && source.head.length === 0)) parseDocument(readText(place));
        if (named || /\.(zip|faillab)$/i.test(name)) throw new InputError(`It is not ${kinds}.`);
        if (/\.jsonl?$/i.test(name)) search.passedOver.push(name);
        return;
      }
      entries = fs.readdirSync(folder).filter((entry) => !SKIPPED.test(entry));
    } catch (error) {
      if (!signal.aborted) search.found.push({ name, path: place, problem: problemOf(error) });
      return;
    }
    const before = search.found.length;
    for (const entry of entries.sort((a, b) => a.localeCompare(b, 'en', { numeric: true })))
      await look(path.join(name, entry), path.join(folder, entry), false, inZip || folder !== place);
    if (named && search.found.length === before && !signal.aborted)
      search.found.push({
        name,
        path: place,
        problem: `Nothing in this ${folder === place ? 'folder' : 'zip'} is ${kinds}.`,
      });
  };

  for (const each of given) await look(each.name, each.path, true);
  return search;
}

/** Whether importing is what to try with it. Of a file, only its `head` is looked at. */
export async function isForImport(source: Source): Promise<boolean> {
  return source.isFolder || isZip(source) || (await importerOf(source)) !== undefined;
}

async function importerOf(source: Source): Promise<Importer | undefined> {
  for (const importer of IMPORTERS) if (await importer.recognises(source)) return importer;
  return undefined;
}

/** Whatever a file does to its reader, the files after it still get their turn. */
export function problemOf(error: unknown): string {
  return error instanceof InputError ? error.message : `It cannot be read: ${messageOf(error)}.`;
}
