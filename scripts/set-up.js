// Makes a fresh clone ready. It runs before any package is installed, so it uses only what Node has.
// `--all` also installs what only the tests need. `--no-programs` stops after the npm packages and the build.
import { spawnSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { isFresh, markFresh } from './stamps.js';

const root = fileURLToPath(new URL('..', import.meta.url));
const all = process.argv.includes('--all');

/** @param {string[]} args */
function node(...args) {
  const { status } = spawnSync(process.execPath, args, { cwd: root, stdio: ['inherit', 2, 2] });
  if (status !== 0) process.exit(status ?? 1);
}

const [major = 0, minor = 0] = process.versions.node.split('.').map(Number);
if (major < 20 || (major === 20 && minor < 19)) {
  console.error(`Failure Lab needs Node 20.19 or newer, and this is ${process.versions.node}. See https://nodejs.org.`);
  process.exit(125);
}

if (!isFresh('packages')) {
  const npm = process.env.npm_execpath;
  if (!npm) {
    console.error('Run this through npm: `npm start` or `npm test`.');
    process.exit(2);
  }
  console.error('Installing the npm packages, and building…');
  node(npm, 'ci', '--include=dev', '--no-audit', '--no-fund', '--loglevel=error');
  markFresh('packages');
}
if (!isFresh('build')) {
  console.error('Building…');
  node('scripts/build.js');
}
if (!process.argv.includes('--no-programs') && (all || !isFresh('programs'))) {
  node('bin/faillab.js', 'doctor', '--fix', ...(all ? ['--all'] : []));
  markFresh('programs');
  console.error();
}
