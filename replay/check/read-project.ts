// Reads and parses what is to be checked. A file that fails is named, and the rest go on.
import fs from 'node:fs';
import path from 'node:path';
import { codeOf, InputError, messageOf } from '../../core/errors.ts';
import type { Omission } from '../../core/source-check.ts';
import { sourceFile } from '../../diagnosis/check/check.ts';
import type { PromptFile } from '../../diagnosis/check/program/program.ts';
import type { SourceFile } from '../../diagnosis/check/program/scope.ts';
import { pathFrom, projectOf } from './folders.ts';
import { importedFiles } from './imported-files.ts';
import { kindOf, kindOfNamed, textExclusion, type Kind } from './kinds.ts';
import { withParserThreads } from './parser-threads.ts';
import { openParser, type Parse } from './parser.ts';
import { readSource, whyUnread } from './source-text.ts';
import { walk } from './walk.ts';

const MOST_IMPORTED = 300;
/** With fewer files, starting the threads costs more than they save. */
const FEWEST_FOR_THREADS = 60;

export interface ReadProject {
  /** What was named, as a real path. */
  named: string;
  /** The folder that was named, or that of the file. */
  folder: string;
  /** What the paths below count from. For one file it is the top of its project. */
  root: string;
  /** The one file that was named. The others are read for their guards alone. */
  only?: string;
  files: SourceFile[];
  prompts: PromptFile[];
  packages: Map<string, string>;
  skipped: Omission[];
  excluded: Omission[];
}

export async function readProject(written: string): Promise<ReadProject> {
  const named = realPath(written);
  if (fs.statSync(named).isDirectory()) {
    const listing = walk(named);
    const project: ReadProject = { ...listing, named, folder: named, root: named, files: [], prompts: [] };
    if (listing.files.length < FEWEST_FOR_THREADS) {
      const parse = await openParser();
      for (const { file, kind } of listing.files) await add(project, file, kind, parse);
      return project;
    }
    await withParserThreads((parse) =>
      Promise.all(listing.files.map(({ file, kind }) => add(project, file, kind, parse))),
    );
    // The threads end in any order, and the result must not depend on it.
    const places = new Map(listing.files.map(({ file }, index) => [file, index]));
    const order = (a: string, b: string): number => (places.get(a) ?? -1) - (places.get(b) ?? -1);
    project.files.sort((a, b) => order(a.path, b.path));
    project.skipped.sort((a, b) => order(a.file, b.file));
    return project;
  }

  const kind = kindOfNamed(named, () => {
    try {
      return readSource(named);
    } catch (error) {
      throw new InputError(`Cannot check ${written}: ${whyUnread(error)}.`);
    }
  });
  if (!kind) throw new InputError(`${written} is not Python, JavaScript, TypeScript or a prompt (.md, .txt).`);
  const folder = path.dirname(named);
  const root = projectOf(folder);
  const only = pathFrom(root, named);
  const empty = { files: [], prompts: [], packages: new Map<string, string>(), skipped: [], excluded: [] };
  const project: ReadProject = { named, folder, root, only, ...empty };
  const parse = await openParser();
  await add(project, only, kind, parse);
  const seen = new Set([only]);
  for (const source of project.files)
    for (const file of importedFiles(root, source)) {
      if (seen.has(file) || seen.size > MOST_IMPORTED) continue;
      seen.add(file);
      await add(project, file, kindOf(file) ?? kind, parse);
    }
  return project;
}

function realPath(written: string): string {
  if (written === '') throw new InputError('The path is empty. Name a file or a folder.');
  try {
    return fs.realpathSync(written);
  } catch (error) {
    const isAbsent = codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR';
    throw new InputError(isAbsent ? `${written} does not exist.` : `Cannot check ${written}: ${whyUnread(error)}.`);
  }
}

async function add(project: ReadProject, file: string, kind: Kind, parse: Parse): Promise<void> {
  const skip = (reason: string): void => void project.skipped.push({ file, reason });
  let text: string;
  try {
    text = readSource(path.join(project.root, file));
  } catch (error) {
    return skip(whyUnread(error));
  }
  const reason = file === project.only ? undefined : textExclusion(text, kind);
  if (reason) return void project.excluded.push({ file, reason });
  if (kind === 'prompt') return void project.prompts.push({ path: file, text });
  try {
    const parsed = await parse(text, kind);
    if ('tree' in parsed) project.files.push(sourceFile(file, text, kind, parsed.tree));
    else if ('tooDeep' in parsed) skip('it is nested too deeply');
    else skip(`it does not parse, from line ${text.slice(0, parsed.errorAt).split('\n').length}`);
  } catch (error) {
    skip(`the checker failed on it (${messageOf(error)})`);
  }
}
