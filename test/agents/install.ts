// Other people's agents are installed apart from the product's own packages, and kept for the next time.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import spawn from 'cross-spawn';
import { inPackage } from '../../recorder/package-root.ts';

function installed(name: string, packages: string[], install: (folder: string) => void) {
  const folder = inPackage('.cache', 'agents', name);
  const stamp = path.join(folder, 'installed');
  if (!fs.existsSync(stamp) || fs.readFileSync(stamp, 'utf8') !== packages.join()) {
    fs.rmSync(folder, { recursive: true, force: true });
    fs.mkdirSync(folder, { recursive: true });
    install(folder);
    fs.writeFileSync(stamp, packages.join());
  }
  return folder;
}

/** The path of a Python that has these packages. */
export function pythonWith(name: string, packages: string[]) {
  const python = (folder: string) =>
    path.join(folder, process.platform === 'win32' ? 'Scripts/python.exe' : 'bin/python');
  return python(
    installed(name, packages, (folder) => {
      execFileSync('python3', ['-m', 'venv', folder], { stdio: 'inherit' });
      execFileSync(python(folder), ['-m', 'pip', 'install', '--quiet', ...packages], { stdio: 'inherit' });
    }),
  );
}

/** A folder whose node_modules has these packages. */
export function npmWith(name: string, packages: string[]) {
  return installed(name, packages, (folder) => {
    fs.writeFileSync(path.join(folder, 'package.json'), '{ "private": true, "type": "module" }');
    const { status } = spawn.sync(
      'npm',
      ['install', '--prefix', folder, '--no-audit', '--no-fund', '--loglevel=error', ...packages],
      { stdio: 'inherit' },
    );
    if (status !== 0) throw new Error(`npm could not install ${packages.join(', ')}`);
  });
}
