import { isUtf8 } from 'node:buffer';
import fs from 'node:fs';
import path from 'node:path';
import { ofType, type RunEvent } from '../../../core/events.ts';
import { quoted, type Source } from './source.ts';

/** Of a site larger than this, only what the run asked for is put in the test. */
const WHOLE_SITE_BYTES = 300_000;

export interface Served {
  /** Relative to the task's folder. */
  folder: string;
  origin: string;
}

/** The files beside a staged task, by their paths with `/`, and how many of a large site's were left out. */
export function filesOf(
  taskFile: string,
  served: Served | undefined,
  events: RunEvent[],
): { files: Map<string, string>; unused: number } {
  const root = path.dirname(taskFile);
  const all = (fs.existsSync(root) ? fs.readdirSync(root, { recursive: true, encoding: 'utf8' }) : [])
    .map((name) => path.join(root, name))
    .filter((file) => file !== taskFile && fs.statSync(file).isFile())
    .sort();
  const site = served && path.join(root, served.folder);
  const inSite = all.filter((file) => site && !path.relative(site, file).startsWith('..'));
  const asked = ofType(events, 'network').flatMap(({ url }) =>
    served && url.startsWith(`${served.origin}/`) ? new URL(url).pathname.replace(/\/$/, '') : [],
  );
  const large = asked.length > 0 && inSite.reduce((sum, file) => sum + fs.statSync(file).size, 0) > WHOLE_SITE_BYTES;
  const wanted = new Set(
    asked.flatMap((name) => ['', '.html', '.htm', '/index.html', '/index.htm'].map((end) => decoded(name) + end)),
  );
  const slashed = (from: string, file: string): string => path.relative(from, file).split(path.sep).join('/');
  const unused = new Set(large ? inSite.filter((file) => !wanted.has(`/${slashed(site ?? '', file)}`)) : []);
  const kept = all.filter((file) => !unused.has(file));
  return { files: new Map(kept.map((file) => [slashed(root, file), file])), unused: unused.size };
}

function decoded(pathname: string): string {
  try {
    return decodeURIComponent(pathname);
  } catch {
    return pathname;
  }
}

/** A function, so that a missing secret fails this test and not the loading of a whole suite. */
export function filesFunction(files: Map<string, string>, source: Source, wanted: (secret: string) => boolean): string {
  const entries = [...files].map(([name, file]) => {
    const content = fs.readFileSync(file);
    const code =
      isUtf8(content) && !content.includes(0)
        ? source.text(content.toString(), { lines: true, wanted })
        : `Buffer.from('${content.toString('base64')}', 'base64')`;
    return `    ${name === '__proto__' ? `[${quoted(name)}]` : quoted(name)}: ${code},\n`;
  });
  return `function taskFiles(): Record<string, string | Buffer> {\n  return {\n${entries.join('')}  };\n}`;
}
