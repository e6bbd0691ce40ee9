import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';

const EXECUTABLES: Partial<Record<NodeJS.Platform, string>> = {
  darwin: 'Electron.app/Contents/MacOS/Electron',
  win32: 'electron.exe',
};

/** The Electron binary, if one is on disk. Importing the `electron` package would start a download, so this does not. */
export function findElectron(): string | undefined {
  const folder = process.env.ELECTRON_OVERRIDE_DIST_PATH || packagedFolder();
  const binary = folder && path.resolve(folder, EXECUTABLES[process.platform] ?? 'electron');
  return binary && fs.existsSync(binary) ? binary : undefined;
}

function packagedFolder(): string | undefined {
  try {
    return path.join(path.dirname(createRequire(import.meta.url).resolve('electron/package.json')), 'dist');
  } catch {
    return undefined;
  }
}
