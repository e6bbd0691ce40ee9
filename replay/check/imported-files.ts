// The files that one file imports, found on disk, so that checking it needs no walk of its whole project.
import fs from 'node:fs';
import path from 'node:path';
import type { SourceFile } from '../../diagnosis/check/program/scope.ts';
import { isWithin, pathFrom, upFrom } from './folders.ts';
import { LANGUAGES } from './kinds.ts';

const SCRIPTS = Object.keys(LANGUAGES).filter((extension) => LANGUAGES[extension] !== 'python');
const SCRIPT_ENDINGS = [...SCRIPTS, ...SCRIPTS.map((extension) => `/index${extension}`)];

/** From `root`, as the file's own path is. */
export function importedFiles(root: string, { path: file, language, nodes }: SourceFile): string[] {
  const folder = path.dirname(path.join(root, file));
  const roots = upFrom(folder)
    .filter((each) => isWithin(root, each))
    .flatMap((each) => [each, path.join(each, 'src')]);
  const first = (stems: string[], endings: string[]): string[] =>
    stems
      .flatMap((stem) => endings.map((ending) => path.normalize(stem + ending)))
      .filter((each) => isWithin(root, each) && isOwnFile(each))
      .slice(0, 1);

  const python = (module: string): string[] => {
    const dots = module.search(/[^.]|$/);
    const bases = dots > 0 ? [path.join(folder, '../'.repeat(dots - 1))] : roots;
    const stems = bases.map((base) => path.join(base, ...module.slice(dots).split('.')));
    return first(stems, ['.py', '/__init__.py']);
  };
  const script = (module: string): string[] => {
    const stem = module.replace(/\.[cm]?[jt]sx?$/, '');
    if (stem.startsWith('.')) return first([path.join(folder, stem)], SCRIPT_ENDINGS);
    const aliased = /^[@~#]\//.test(stem) ? roots.map((base) => path.join(base, stem.slice(2))) : [];
    return first(aliased, SCRIPT_ENDINGS);
  };

  return nodes
    .filter((node) => node.is('import'))
    .flatMap(({ name, children }) => {
      if (language !== 'python') return script(name);
      const inner = children.flatMap(({ label }) => (label && label !== '*' ? name.replace(/\.?$/, '.') + label : []));
      return [name, ...inner].flatMap(python);
    })
    .map((each) => pathFrom(root, each));
}

function isOwnFile(file: string): boolean {
  try {
    return fs.statSync(file).isFile() && fs.realpathSync(file) === file;
  } catch {
    return false;
  }
}
