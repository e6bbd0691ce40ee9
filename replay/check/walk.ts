// Lists the source and the prompts of a folder.
import fs from 'node:fs';
import path from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { InputError } from '../../core/errors.ts';
import type { Omission } from '../../core/source-check.ts';
import { checkoutOf, holds, isWithin, pathFrom, upFrom } from './folders.ts';
import { fileExclusion, folderExclusion, kindOf, type Kind } from './kinds.ts';
import { readSource, whyUnread } from './source-text.ts';

const MOST_FILES = 20_000;

export interface Listing {
  files: { file: string; kind: Kind }[];
  packages: Map<string, string>;
  skipped: Omission[];
  excluded: Omission[];
}

/** One .gitignore. */
interface Layer {
  folder: string;
  rules: Ignore;
}

/** `root` is a real path. No link is followed: what one leads to is either listed under its own name, or outside. */
export function walk(root: string): Listing {
  const listing: Listing = { files: [], packages: new Map(), skipped: [], excluded: [] };
  const visit = (folder: string, outer: Layer[]): void => {
    let entries: fs.Dirent[];
    try {
      entries = fs.readdirSync(folder, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1));
    } catch (error) {
      if (folder === root) throw new InputError(`Cannot check ${root}: ${whyUnread(error)}.`);
      listing.skipped.push({ file: `${pathFrom(root, folder)}/`, reason: whyUnread(error) });
      return;
    }
    const layers = entered(folder, outer);
    for (const entry of entries) {
      const place = path.join(folder, entry.name);
      const file = pathFrom(root, place);
      if (entry.name === 'package.json' && entry.isFile()) {
        const name = packageName(place);
        if (name !== undefined) listing.packages.set(name, pathFrom(root, folder));
      }
      const target = entry.isSymbolicLink() ? targetOf(place) : undefined;
      const isFolder = target?.isFolder ?? entry.isDirectory();
      const kind = isFolder ? undefined : kindOf(file);
      if (!isFolder && !kind) continue;
      const shown = isFolder ? `${file}/` : file;
      const reason = exclusionOf(place, isFolder, layers);
      if (reason) listing.excluded.push({ file: shown, reason });
      else if (target) {
        if (!isWithin(root, target.path)) listing.skipped.push({ file: shown, reason: 'it links out of the folder' });
      } else if (kind) listing.files.push({ file, kind });
      else visit(place, layers);
    }
    if (listing.files.length > MOST_FILES)
      throw new InputError(`${root} has over ${MOST_FILES} source files. Name the agent's own folder.`);
  };
  const checkout = checkoutOf(root);
  const above = upFrom(root).filter((folder) => folder !== root && isWithin(checkout, folder));
  visit(
    root,
    above.reduceRight<Layer[]>((layers, folder) => entered(folder, layers), []),
  );
  return listing;
}

function exclusionOf(place: string, isFolder: boolean, layers: Layer[]): string | undefined {
  const named = (isFolder ? folderExclusion : fileExclusion)(path.basename(place));
  if (named) return named;
  if (isFolder && holds(place, 'pyvenv.cfg', 'conda-meta')) return 'a virtual environment';
  const verdict = layers.map((layer) => verdictOf(layer, place, isFolder)).findLast((each) => each !== undefined);
  return verdict ? 'in .gitignore' : undefined;
}

/** Undefined where it has nothing to say. */
function verdictOf({ folder, rules }: Layer, place: string, isFolder: boolean): boolean | undefined {
  const { ignored, unignored } = rules.test(pathFrom(folder, place) + (isFolder ? '/' : ''));
  return ignored || unignored ? ignored : undefined;
}

/** A .gitignore that leaves out a folder which is entered all the same has no say inside it. */
function entered(folder: string, outer: Layer[]): Layer[] {
  const layers = outer.filter((layer) => !verdictOf(layer, folder, true));
  try {
    const rules = ignore({ ignorecase: false, allowRelativePaths: true });
    return [...layers, { folder, rules: rules.add(readSource(path.join(folder, '.gitignore'))) }];
  } catch {
    return layers;
  }
}

/** Undefined for a link to nothing, which is then named as a file that cannot be read. */
function targetOf(link: string): { path: string; isFolder: boolean } | undefined {
  try {
    return { path: fs.realpathSync(link), isFolder: fs.statSync(link).isDirectory() };
  } catch {
    return undefined;
  }
}

function packageName(file: string): string | undefined {
  try {
    const { name } = JSON.parse(readSource(file)) as { name?: unknown };
    return typeof name === 'string' ? name : undefined;
  } catch {
    return undefined;
  }
}
