// Builds dist/. With names as arguments (engine, page, electron, renderer) it builds only those parts.
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import * as esbuild from 'esbuild';

const root = fileURLToPath(new URL('..', import.meta.url));
/** @type {esbuild.BuildOptions} */
const common = { absWorkingDir: root, bundle: true, logLevel: 'warning' };

/** @type {Record<string, () => Promise<unknown>>} */
const parts = {
  engine: () =>
    esbuild.build({
      ...common,
      entryPoints: present({
        cli: 'cli/main.ts',
        reaper: 'recorder/process/reaper-main.ts',
        'reference-agent': 'tasks/reference-agent/main.ts',
      }),
      outdir: 'dist/engine',
      platform: 'node',
      target: 'node20',
      format: 'esm',
      packages: 'external',
      splitting: true,
      sourcemap: true,
    }),
  page: () =>
    esbuild.build({
      ...common,
      entryPoints: present({ probe: 'recorder/surfaces/web/page/probe.ts', dom: 'recorder/surfaces/web/page/dom.ts' }),
      outdir: 'dist/page',
      format: 'iife',
      target: 'chrome114',
      minify: true,
    }),
  // CommonJS, which a sandboxed preload needs.
  electron: () =>
    esbuild.build({
      ...common,
      entryPoints: present({ main: 'electron/main.ts', preload: 'electron/preload.ts' }),
      outdir: 'dist/electron',
      outExtension: { '.js': '.cjs' },
      platform: 'node',
      target: 'node18',
      format: 'cjs',
      external: ['electron'],
    }),
  renderer: async () => {
    const vite = await import('vite');
    await vite.build({ configFile: path.join(root, 'renderer/vite.config.ts'), logLevel: 'warn' });
  },
};

/** @param {Record<string, string>} entries */
function present(entries) {
  return Object.fromEntries(Object.entries(entries).filter(([, file]) => fs.existsSync(path.join(root, file))));
}

const wanted = process.argv.slice(2);
await Promise.all(
  Object.entries(parts)
    .filter(([name]) => wanted.length === 0 || wanted.includes(name))
    .map(([, build]) => build()),
);
