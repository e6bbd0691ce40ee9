import fs from 'node:fs';
import { createRequire } from 'node:module';
import os from 'node:os';
import path from 'node:path';
import which from 'which';
import { LabFault } from '../core/errors.ts';

const require = createRequire(import.meta.url);

const CHROMIUM_NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'chrome'];
const CHROME_PLACES = [
  '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
  '/Applications/Chromium.app/Contents/MacOS/Chromium',
  'C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe',
];

/** The setting, then Playwright's copy, then the system's. */
export async function findChromium(): Promise<string | undefined> {
  const chosen = fromSetting('FAILLAB_CHROMIUM');
  if (chosen) return chosen;
  const own = mayHavePlaywrightsCopy() ? (await import('playwright')).chromium.executablePath() : undefined;
  return [own, ...CHROMIUM_NAMES.map(onPath), ...CHROME_PLACES].find(exists);
}

/** Loading Playwright takes longer than the rest of a command's start, so its usual folder is looked at first. */
function mayHavePlaywrightsCopy(): boolean {
  if (process.platform !== 'linux' || Object.keys(process.env).some((name) => /playwright_browsers_path$/i.test(name)))
    return true;
  const folder = path.join(process.env.XDG_CACHE_HOME || path.join(os.homedir(), '.cache'), 'ms-playwright');
  try {
    return fs.readdirSync(folder).some((name) => name.startsWith('chromium-'));
  } catch {
    return false;
  }
}

/** The setting, then ffmpeg-static's copy, then the system's. */
export function findFfmpeg(): string | undefined {
  return fromSetting('FAILLAB_FFMPEG') ?? [staticFfmpeg(), onPath('ffmpeg')].find(exists);
}

export function onPath(name: string): string | undefined {
  return which.sync(name, { nothrow: true }) ?? undefined;
}

function staticFfmpeg(): string | undefined {
  try {
    return (require('ffmpeg-static') as string | null) ?? undefined;
  } catch {
    // It is optional, since installing it downloads a binary.
    return undefined;
  }
}

/** A setting that names nothing is an error, not a reason to use some other program. */
function fromSetting(name: string): string | undefined {
  const value = process.env[name];
  if (!value) return undefined;
  const found = onPath(value);
  if (!found) throw new LabFault(`${name} is set to ${value}, which is not a program. Correct it or unset it.`);
  return found;
}

function exists(file: string | undefined): boolean {
  return file !== undefined && fs.existsSync(file);
}
