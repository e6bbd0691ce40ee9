import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { _electron, type ElectronApplication, type Page } from 'playwright';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { windowLaunch } from '../../cli/show-window.ts';
import { inPackage } from '../../recorder/package-root.ts';
import { isGone, linuxStatus } from '../../recorder/process/owner.ts';
import { ORDER, TRAJECTORY } from '../import/logs.ts';
import { recordedPage, textOf } from '../renderer/app-page.ts';
import { button, handLayer, watchReplayAndRead } from '../renderer/record/journey.ts';
import { Workspace } from '../support/workspace.ts';
import { electronForTests, openDisplay } from './display.ts';

const { binary, lacking } = electronForTests();
const onLinux = process.platform === 'linux';
let workspace: Workspace;
let display: Awaited<ReturnType<typeof openDisplay>>;
let env: Record<string, string>;

beforeAll(async () => {
  if (!binary) return;
  [workspace, display] = [new Workspace(), await openDisplay()];
  const own = {
    XDG_CONFIG_HOME: path.join(workspace.folder, 'profile'),
    ELECTRON_OVERRIDE_DIST_PATH: path.dirname(binary),
  };
  env = { ...(process.env as Record<string, string>), ...display.env, ...own };
});
afterAll(async () => {
  await display?.close();
  workspace?.remove();
});

/** The child of a process whose command line holds a word. */
function childOf(parent: number, word: string) {
  const pid = fs
    .readdirSync('/proc')
    .map(Number)
    .find(
      (each) => linuxStatus(each)?.parent === parent && fs.readFileSync(`/proc/${each}/cmdline`, 'utf8').includes(word),
    );
  return pid === undefined ? undefined : { host: os.hostname(), pid, started: linuxStatus(pid)!.started };
}

describe.skipIf(!binary)(`a window that starts its own engine${binary ? '' : ` (${lacking})`}`, () => {
  let app: ElectronApplication;
  let page: Page;

  async function launch() {
    app = await _electron.launch({
      executablePath: binary,
      args: ['-r', inPackage('test/electron/builtin-modules.cjs'), inPackage('dist/electron/main.cjs')],
      chromiumSandbox: process.getuid?.() !== 0,
      env: { ...env, FAILLAB_WINDOW: JSON.stringify(windowLaunch(workspace.lab.folder)) },
      timeout: 120_000,
    });
    page = await app.firstWindow({ timeout: 120_000 });
    page.setDefaultTimeout(60_000);
    await button(page, /^Theme/).waitFor();
  }
  const fromMenu = (...labels: string[]) =>
    app.evaluate(({ Menu }, labels) => {
      let item = { submenu: Menu.getApplicationMenu() } as unknown as Electron.MenuItem | undefined;
      for (const label of labels) item = item?.submenu?.items.find((each) => each.label.replace('&', '') === label);
      item?.click();
      return item !== undefined;
    }, labels);
  const choose = (...labels: string[]) => expect.poll(() => fromMenu(...labels)).toBe(true);

  beforeAll(launch);
  afterAll(() => app?.close());

  test('records the demo, replays it, and shows its finding, video and DOM', async () => {
    await button(page, 'Run the demo').click();
    await watchReplayAndRead(page);
    const video = page.getByLabel('Screen video');
    await page.keyboard.press('v');
    await expect.poll(() => video.evaluate((v: HTMLVideoElement) => v.readyState >= 2 && v.videoWidth)).toBe(1280);
    await page.keyboard.press('b');
    await textOf((await recordedPage(page)).locator('body')).toContain('Support');
    const inFrames = await Promise.all(
      page
        .frames()
        .slice(1, 2)
        .map((frame) => frame.evaluate(() => 'faillab' in window)),
    );
    expect(inFrames).toEqual([false]);
  });

  test('the page has no Node, no permissions, no new windows and no way out', async () => {
    const preferences = await app.evaluate(({ webContents }) => {
      const [contents] = webContents.getAllWebContents() as unknown as { getLastWebPreferences(): unknown }[];
      return contents!.getLastWebPreferences();
    });
    expect(preferences).toMatchObject({ sandbox: true, contextIsolation: true, nodeIntegration: false });
    expect(await page.evaluate(() => [typeof require, typeof process])).toEqual(['undefined', 'undefined']);
    expect(await page.evaluate(() => Notification.requestPermission())).toBe('denied');

    // The same server, as another origin.
    const here = await page.evaluate(() => location.href);
    const elsewhere = here.replace('127.0.0.1', 'localhost');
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
    expect(await page.evaluate(() => location.href)).toBe(here);
    expect(app.windows()).toHaveLength(1);

    // Only the app's own address is answered.
    const asked = await page.evaluate(`(async () => {
      history.pushState(null, '', 'stage.html');
      const answer = await faillab.call('restartEngine').catch(String);
      history.replaceState(null, '', ${JSON.stringify(here)});
      return answer;
    })()`);
    expect(asked).toContain("Only the app's own page");
    await Promise.all([page.waitForEvent('load'), choose('View', 'Reload')]);
  });

  test('a recording is imported from a second `faillab app`, and a folder from the dialog', async () => {
    await button(page, /^Theme/).waitFor();
    await workspace.faillab(['app', workspace.write('logs/order & é.json', ORDER)], env);
    await textOf(page.getByRole('region', { name: 'Verdict' })).toContain('A browser-use history');

    await app.evaluate(
      ({ dialog }, folder) => void (dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [folder] })),
      path.dirname(workspace.write('logs/menu.json', JSON.stringify(TRAJECTORY))),
    );
    await page.keyboard.press('R');
    await button(page, 'Import').click();
    await button(page, 'Choose a folder…').click();
    await textOf(page.getByRole('dialog')).toContain('Imported 1 run; the lab had 1 run already.');
    await page.keyboard.press('Escape');
  });

  test('a file comes from the menu, a drop or a second `faillab app`, and a download asks where to go', async () => {
    const task = (id: string) =>
      workspace.write(`${id} & é.yaml`, `{ id: ${id}, surface: web, instruction: Go., start: { url: "about:blank" } }`);
    await button(page, /^Theme/).waitFor();
    await app.evaluate(
      ({ dialog }, file) => void (dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [file] })),
      task('chosen'),
    );
    await choose('File', 'Open File…');
    await page.getByRole('heading', { name: 'chosen', exact: true }).waitFor();

    const second = await workspace.faillab(['app', '--json', task('handed')], env);
    expect(second).toMatchObject({
      code: 0,
      stdout: '{"url":null}\n',
      stderr: expect.stringContaining('already has a window'),
    });
    await page.getByRole('heading', { name: 'handed', exact: true }).waitFor();

    // Only a file from the disk has a path, and a file input is the way to get one.
    await page.evaluate(() =>
      document.body.append(Object.assign(document.createElement('input'), { type: 'file', id: 'given' })),
    );
    await page.setInputFiles('#given', task('dropped'));
    await page.locator('#given').evaluate((input: HTMLInputElement) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(input.files![0]!);
      input.remove();
      dispatchEvent(new DragEvent('drop', { dataTransfer }));
    });
    await page.getByRole('heading', { name: 'dropped', exact: true }).waitFor();

    // No test can click in the system's dialog, so the place that it would give is set instead.
    const saved = path.join(workspace.folder, 'saved.csv');
    const offered = await app.evaluate(({ session, webContents }, saved) => {
      const download = new Promise((resolve) =>
        session.defaultSession.once('will-download', (event, item) => {
          resolve([event.defaultPrevented, item.getSavePath(), item.getSaveDialogOptions().defaultPath]);
          item.setSavePath(saved);
        }),
      );
      void webContents
        .getAllWebContents()[0]!
        .executeJavaScript(
          `Object.assign(document.createElement('a'), { href: URL.createObjectURL(new Blob(['a,b'])), download: 'labels.csv' }).click()`,
        );
      return download;
    }, saved);
    expect(offered).toEqual([false, '', expect.stringMatching(/labels\.csv$/)]);
    await expect.poll(() => fs.existsSync(saved) && fs.readFileSync(saved, 'utf8')).toBe('a,b');
  });

  test.runIf(onLinux)('when the engine dies it says so, and Restart brings back the same page', async () => {
    await page.getByRole('radio', { name: /By hand/ }).check();
    await button(page, 'Start recording').click();
    await handLayer(page).waitFor();
    await choose('Go', 'Runs');
    await page.getByRole('link', { name: 'Recording by hand' }).waitFor();
    // Closing the window asks first, while there is a job.
    const closeAndAsk = () =>
      app.evaluate(
        ({ BrowserWindow, dialog }) =>
          new Promise((resolve) => {
            dialog.showMessageBox = async (...given: unknown[]) => (
              resolve(given.at(-1)),
              { response: 0, checkboxChecked: false }
            );
            BrowserWindow.getAllWindows()[0]!.close();
          }),
      );
    expect(await closeAndAsk()).toMatchObject({ message: 'A recording or replay is under way' });
    const before = new URL(page.url());
    process.kill(childOf(await app.evaluate(() => process.pid), '--for-window')!.pid, 'SIGKILL');
    await textOf(page.getByRole('alert').first()).toMatch(/The engine has stopped.*SIGKILL/s);
    await button(page, 'Restart').click();
    await page.waitForURL(({ pathname }) => pathname !== before.pathname);
    await textOf(page.getByRole('main')).toMatch(/Interrupted\s+dropped/);
    expect([new URL(page.url()).origin, await page.getByRole('alert').count()]).toEqual([before.origin, 0]);
  });

  test('the next window has the same size, place and theme, and the engine ends with the last', async () => {
    const bounds = { x: 40, y: 30, width: 1000, height: 700 };
    const boundsNow = () => app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]!.getNormalBounds());
    await app.evaluate(({ BrowserWindow }, bounds) => BrowserWindow.getAllWindows()[0]!.setBounds(bounds), bounds);
    await expect.poll(boundsNow).toEqual(bounds);
    await choose('View', 'Theme', 'Dark');
    await expect.poll(() => app.evaluate(({ nativeTheme }) => nativeTheme.themeSource)).toBe('dark');
    const engine = onLinux && childOf(await app.evaluate(() => process.pid), '--for-window');
    await app.close();
    if (engine) await expect.poll(() => isGone(engine)).toBe(true);

    await launch();
    await button(page, 'Theme: dark').waitFor();
    expect(await boundsNow()).toEqual(bounds);
  });
});

describe.skipIf(!binary || !onLinux)('`faillab app`', () => {
  async function start() {
    const engine = workspace.start(['app', '--json'], env);
    onTestFinished(() => void engine.child.kill());
    await expect.poll(() => engine.output.stderr).toContain('Failure Lab is open');
    return { engine, electron: childOf(engine.child.pid!, 'main.cjs')! };
  }

  test.for(['Ctrl-C', 'a quit'])('ends with its window on %s', async (ending) => {
    const { engine, electron } = await start();
    if (ending === 'a quit') process.kill(electron.pid, 'SIGTERM');
    else engine.child.kill('SIGINT');
    await expect.poll(() => isGone(electron)).toBe(true);
    expect(await engine.ended).toMatchObject({ code: 0, stderr: expect.not.stringContaining('unexpectedly') });
  });

  test('leaves its window when it is killed, and the window starts the next engine on the same port', async () => {
    const { engine, electron } = await start();
    onTestFinished(() => void (isGone(electron) || process.kill(electron.pid, 'SIGKILL')));
    const { url } = JSON.parse(engine.output.stdout);
    engine.child.kill('SIGKILL');
    await engine.ended;
    expect((await workspace.faillab(['app'], env)).stderr).toContain('already has a window');
    // The old secret is refused.
    await expect.poll(() => fetch(url).then(({ status }) => status, String)).toBe(403);
    const next = childOf(electron.pid, '--for-window')!;
    process.kill(electron.pid, 'SIGTERM');
    await expect.poll(() => isGone(electron) && isGone(next)).toBe(true);
  });
});
