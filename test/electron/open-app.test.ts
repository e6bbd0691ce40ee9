import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { afterEach, beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { findElectron } from '../../cli/electron-binary.ts';
import { openApp, type OpenAppOptions } from '../../cli/open-app.ts';
import { Lab } from '../../recorder/store/lab.ts';

let folder: string;
beforeEach(() => {
  folder = fs.mkdtempSync(path.join(os.tmpdir(), 'faillab-open-'));
});
afterEach(() => {
  vi.unstubAllEnvs();
  fs.rmSync(folder, { recursive: true, force: true });
});

function script(name: string, body: string) {
  fs.writeFileSync(path.join(folder, name), `#!/bin/sh\n${body}\n`, { mode: 0o755 });
  return path.join(folder, name);
}

function launch(options: Partial<OpenAppOptions> = {}) {
  const stop = new AbortController();
  const seen = { said: '', url: '' };
  const ended = openApp({
    lab: new Lab(path.join(folder, 'lab')),
    prefer: 'electron',
    say: (line) => (seen.said += `${line}\n`),
    onUrl: (url) => (seen.url = url),
    signal: stop.signal,
    ...options,
  });
  onTestFinished(() => stop.abort());
  return { seen, ended, stop };
}

describe.runIf(process.platform === 'linux')('where there can be no window', () => {
  const opened = () => fs.readFileSync(path.join(folder, 'opened'), 'utf8').trim();

  // xdg-open falls back on $BROWSER where it knows of no desktop and no default. Nothing connects to this display.
  beforeEach(() => {
    vi.stubEnv('DISPLAY', undefined);
    vi.stubEnv('WAYLAND_DISPLAY', path.join(folder, 'display'));
    vi.stubEnv('XDG_CURRENT_DESKTOP', 'X-Generic');
    for (const name of ['XDG_CONFIG_HOME', 'XDG_CONFIG_DIRS', 'XDG_DATA_HOME', 'XDG_DATA_DIRS'])
      vi.stubEnv(name, folder);
    vi.stubEnv('BROWSER', script('browser', `echo "$1" > '${folder}/opened'`));
    vi.stubEnv('ELECTRON_OVERRIDE_DIST_PATH', folder);
  });

  test('with no display it prints the address and serves until it is stopped', async () => {
    vi.stubEnv('WAYLAND_DISPLAY', undefined);
    const { seen, ended, stop } = launch({ route: '#/runs/abc' });
    await expect.poll(() => seen.said).toMatch(/no display.*\/#\/runs\/abc/s);
    expect(seen.said).toContain(seen.url);
    expect(await (await fetch(seen.url)).text()).toContain('<title>Failure Lab</title>');
    stop.abort();
    await ended;
    await expect(fetch(seen.url)).rejects.toThrow();
  });

  test('with no Electron binary it says so and opens the browser', async () => {
    expect(findElectron()).toBeUndefined();
    const { seen } = launch();
    await expect.poll(opened).toMatch(/^http/);
    expect(opened()).toBe(seen.url);
    expect(seen.said).toContain('holds no Electron binary. Opening the app in your browser.');
  });

  test('with one that does not start it gives its complaint, having kept the secret out of its arguments', async () => {
    script('electron', `echo "$@" > '${folder}/arguments'; echo 'libgtk-3.so.0: not found' >&2; exit 127`);
    const { seen } = launch();
    await expect.poll(opened).toMatch(/^http/);
    expect(seen.said).toContain('Electron did not start (libgtk-3.so.0: not found).');
    const given = fs.readFileSync(path.join(folder, 'arguments'), 'utf8');
    expect(given).not.toContain(new URL(seen.url).pathname);
    expect(given.includes('--no-sandbox')).toBe(process.getuid?.() === 0);
  });
});
