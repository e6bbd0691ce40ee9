import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { findChromium } from '../../recorder/programs.ts';

test.runIf(process.platform === 'linux')(
  "Playwright's Chromium is found where Playwright says that it is",
  async () => {
    const cache = fs.mkdtempSync(path.join(os.tmpdir(), 'faillab-test-'));
    onTestFinished(() => (vi.unstubAllEnvs(), fs.rmSync(cache, { recursive: true })));
    vi.stubEnv('XDG_CACHE_HOME', cache)
      .stubEnv('PLAYWRIGHT_BROWSERS_PATH', undefined)
      .stubEnv('FAILLAB_CHROMIUM', undefined);
    const copy = (await import('playwright')).chromium.executablePath();
    expect(copy.startsWith(cache)).toBe(true);
    expect(await findChromium()).not.toBe(copy);
    fs.mkdirSync(path.dirname(copy), { recursive: true });
    fs.writeFileSync(copy, '');
    expect(await findChromium()).toBe(copy);
  },
);
