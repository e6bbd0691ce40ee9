import fs from 'node:fs';
import { inPackage } from '../../package-root.ts';

const sources = new Map<string, string>();

/** One of the scripts in `page/`, as built. */
export function pageScript(name: string): string {
  const source = sources.get(name) ?? fs.readFileSync(inPackage('dist/page', `${name}.js`), 'utf8');
  sources.set(name, source);
  return source;
}
