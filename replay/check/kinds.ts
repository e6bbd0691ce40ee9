// Which files are an agent's own source and prompts, by their names and their first lines.
import path from 'node:path';
import type { Language } from '../../diagnosis/check/syntax/parsed.ts';

export type Kind = Language | 'prompt';

export const LANGUAGES: Readonly<Record<string, Language>> = {
  '.py': 'python',
  '.pyw': 'python',
  '.ts': 'typescript',
  '.tsx': 'tsx',
  '.mts': 'typescript',
  '.cts': 'typescript',
  '.js': 'javascript',
  '.jsx': 'javascript',
  '.mjs': 'javascript',
  '.cjs': 'javascript',
};
const PROSE = /\.(md|txt|j2|jinja2?|tmpl|hbs|mustache|ya?ml|prompty?)$/i;
const PROMPT = /prompt|(^|\/)(system|instructions?)([-_.][^/]*)?$/i;
const FOR_PEOPLE = /(^|\/)(docs?\/|(readme|changelog|license)[^/]*$)/i;

const FOLDERS: [RegExp, string][] = [
  [/^(node_modules|bower_components|site-packages|_?vendor(ed)?|third[-_]?party)$/i, 'vendored'],
  [/^(dist|build|coverage|__pycache__|generated|__generated__|.+\.egg-info)$/, 'generated'],
  [/^(tests?|__tests__|__mocks__|__fixtures__|e2e|testdata)$/i, 'tests'],
  [/^\./, 'hidden'],
];
const FILES: [RegExp, string][] = [
  [/^(test_.*|.*_test|tests|conftest)\.py$|\.(test|spec|bench|e2e|stories)\.[cm]?[jt]sx?$/, 'tests'],
  [/[.-](min|bundle)\.[cm]?js$/, 'minified'],
  [/\.d\.[cm]?ts$|_pb2(_grpc)?\.py$|_pb\.[jt]s$|\.(gen|generated)\.\w+$/, 'generated'],
];
const GENERATED =
  /^\s*(#|\/\/|\/?\*).*(@generated\b|\bgenerated\b.*\bdo not (edit|modify)|\bauto-?generated (by|file|from))/im;

export function kindOf(file: string): Kind | undefined {
  const isPrompt = PROSE.test(file) && PROMPT.test(file) && !FOR_PEOPLE.test(file);
  return LANGUAGES[path.extname(file).toLowerCase()] ?? (isPrompt ? 'prompt' : undefined);
}

/** A file that the user named needs no telling name: any prose is a prompt, and a script is known by its first line. */
export function kindOfNamed(file: string, text: () => string): Kind | undefined {
  const byName = kindOf(path.basename(file)) ?? (PROSE.test(file) ? 'prompt' : undefined);
  if (byName || path.extname(file)) return byName;
  const runner = /^#!.*\b(python|uv|node|tsx|deno|bun)/.exec(text())?.[1];
  if (runner === undefined) return undefined;
  return /python|uv/.test(runner) ? 'python' : 'typescript';
}

export function folderExclusion(name: string): string | undefined {
  return FOLDERS.find(([names]) => names.test(name))?.[1];
}

export function fileExclusion(name: string): string | undefined {
  return FILES.find(([names]) => names.test(name))?.[1];
}

export function textExclusion(text: string, kind: Kind): string | undefined {
  if (kind === 'prompt') return undefined;
  const lines = text.split('\n');
  const head = lines.slice(0, 5).map((line) => line.slice(0, 200));
  if (GENERATED.test(head.join('\n'))) return 'generated';
  return kind === 'javascript' && text.length > 2000 && text.length / lines.length > 500 ? 'minified' : undefined;
}
