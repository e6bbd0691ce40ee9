import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { _electron } from 'playwright';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { inPackage } from '../../recorder/package-root.ts';
import { isGone, linuxStatus } from '../../recorder/process/owner.ts';
import { currentStep, recordedPage, rowsOf, textOf } from '../renderer/app-page.ts';
import { recordDemo } from '../renderer/demo.ts';
import { electronForTests, openDisplay } from './display.ts';

const { binary, lacking } = electronForTests();
let demo: Awaited<ReturnType<typeof recordDemo>>;
let display: Awaited<ReturnType<typeof openDisplay>>;
let env: Record<string, string>;

beforeAll(async () => {
  if (!binary) return;
  [demo, display] = await Promise.all([recordDemo(2), openDisplay()]);
  const profile = { XDG_CONFIG_HOME: path.join(demo.workspace.folder, 'profile') };
  env = { ...(process.env as Record<string, string>), ...display.env, ...profile };
});
afterAll(() => Promise.all([demo?.close(), display?.close()]));

async function launch() {
  const app = await _electron.launch({
    executablePath: binary,
    args: ['-r', inPackage('test/electron/builtin-modules.cjs'), inPackage('dist/electron/main.cjs')],
    chromiumSandbox: process.getuid?.() !== 0,
    env: { ...env, FAILLAB_APP_URL: demo.url },
  });
  onTestFinished(() => app.close());
  return { app, page: await app.firstWindow() };
}

test('the window leads from the list to a campaign, and to a run with its video, finding and DOM', async ({ skip }) => {
  skip(!binary, lacking);
  const { app, page } = await launch();
  await rowsOf(page, 'Runs').filter({ hasText: 'cassette replays' }).click();
  await expect.poll(() => rowsOf(page, 'Results').count()).toBe(2);
  await page.getByRole('link', { name: /Source run/ }).click();

  await textOf(page.getByRole('region', { name: 'Findings' })).toContain('Target Grounding Error');
  await textOf(currentStep(page)).toMatch(new RegExp(`^${demo.run.findings[0]!.step}\\s`));
  const video = page.getByLabel('Screen video');
  await expect
    .poll(() => video.evaluate((v: HTMLVideoElement) => v.readyState >= 2 && v.currentTime > 0 && v.videoWidth))
    .toBe(1280);
  await page.keyboard.press('b');
  await textOf((await recordedPage(page)).locator('body')).toContain('Support');
  expect(await app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows().map((w) => w.getTitle()))).toEqual([
    'Failure Lab',
  ]);
});

test('the page has no Node, no permissions, no new windows and no way out', async ({ skip }) => {
  skip(!binary, lacking);
  const { app, page } = await launch();
  await rowsOf(page, 'Runs').first().waitFor();
  const preferences = await app.evaluate(({ webContents }) => {
    const [contents] = webContents.getAllWebContents() as unknown as { getLastWebPreferences(): unknown }[];
    return contents!.getLastWebPreferences();
  });
  expect(preferences).toMatchObject({ sandbox: true, contextIsolation: true, nodeIntegration: false });
  expect(await page.evaluate(() => [typeof require, typeof process])).toEqual(['undefined', 'undefined']);
  expect(await page.evaluate(() => Notification.requestPermission())).toBe('denied');

  // The same server, as another origin.
  const elsewhere = demo.url.replace('127.0.0.1', 'localhost');
  expect(await page.evaluate((url) => window.open(url), elsewhere)).toBeNull();
  const prevented = await app.evaluate(async ({ webContents }, url) => {
    const [contents] = webContents.getAllWebContents();
    const attempt = new Promise((resolve) =>
      contents!.once('will-navigate', (event) => resolve(event.defaultPrevented)),
    );
    await contents!.executeJavaScript(`location.href = ${JSON.stringify(url)}`);
    return attempt;
  }, elsewhere);
  expect(prevented).toBe(true);
  expect(await page.evaluate(() => location.href)).toBe(demo.url);
  expect(app.windows()).toHaveLength(1);
});

const endings = ['SIGKILL', 'SIGINT', 'a quit'] as const;
test.for(endings)('the window and the engine of `faillab app` end together on %s', async (ending, { skip }) => {
  skip(!binary || process.platform !== 'linux', lacking ?? 'it reads /proc');
  const engine = demo.workspace.start(['app'], { ...env, ELECTRON_OVERRIDE_DIST_PATH: path.dirname(binary!) });
  onTestFinished(() => void engine.child.kill());
  await expect.poll(() => engine.output.stderr).toContain('Failure Lab is open');
  const pid = fs
    .readdirSync('/proc')
    .map(Number)
    .find((each) => linuxStatus(each)?.parent === engine.child.pid)!;
  const electron = { host: os.hostname(), pid, started: linuxStatus(pid)!.started };

  if (ending === 'a quit') process.kill(pid, 'SIGTERM');
  else engine.child.kill(ending);
  await expect.poll(() => isGone(electron)).toBe(true);
  const { code, stderr } = await engine.ended;
  expect(code).toBe(ending === 'SIGKILL' ? null : 0);
  expect(stderr).not.toContain('unexpectedly');
});
