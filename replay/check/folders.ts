// Where a path stands in its project. Git is never run, since a checkout's own config can make it run anything.
import fs from 'node:fs';
import path from 'node:path';

const PROJECT_FILES = ['.git', 'package.json', 'pyproject.toml', 'setup.py', 'requirements.txt'];

/** The folder, then each one above it. */
export function upFrom(folder: string): string[] {
  return folder === path.dirname(folder) ? [folder] : [folder, ...upFrom(path.dirname(folder))];
}

export function holds(folder: string, ...names: string[]): boolean {
  return names.some((name) => fs.existsSync(path.join(folder, name)));
}

/** The top of the checkout that a folder is in, or else the folder. */
export function checkoutOf(folder: string): string {
  return upFrom(folder).find((each) => holds(each, '.git')) ?? folder;
}

/** How far up the imports of a file in this folder are looked for. */
export function projectOf(folder: string): string {
  const outside = upFrom(folder).filter((each) => !holds(each, '__init__.py') || holds(each, '.git'));
  return outside.find((each) => holds(each, ...PROJECT_FILES)) ?? outside[0] ?? folder;
}

/** With forward slashes. */
export function pathFrom(folder: string, file: string): string {
  return path.relative(folder, file).split(path.sep).join('/');
}

export function isWithin(folder: string, file: string): boolean {
  const way = path.relative(folder, file);
  return way.split(path.sep)[0] !== '..' && !path.isAbsolute(way);
}
