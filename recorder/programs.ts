import fs from 'node:fs';
import { createRequire } from 'node:module';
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
  const { chromium } = await import('playwright');
  return [chromium.executablePath(), ...CHROMIUM_NAMES.map(onPath), ...CHROME_PLACES].find(exists);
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
