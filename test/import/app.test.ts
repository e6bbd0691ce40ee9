import path from 'node:path';
import { chromium, type Page } from 'playwright';
import { expect, test } from 'vitest';
import { describeAction } from '../../core/actions.ts';
import { findChromium } from '../../recorder/programs.ts';
import { expectAccessible, recordedPage, textOf, useBrowser } from '../renderer/app-page.ts';
import { servedLab } from '../server/stored-runs.ts';
import { Workspace } from '../support/workspace.ts';
import { bring, EPISODE, lines, ORDER, png, TRAJECTORY } from './logs.ts';

const open = useBrowser();

/** As a person's drop is, with entries that a page can walk. */
async function drop(page: Page, ...files: string[]) {
  const session = await page.context().newCDPSession(page);
  for (const type of ['dragEnter', 'dragOver', 'drop'] as const)
    await session.send('Input.dispatchDragEvent', {
      type,
      x: 600,
      y: 400,
      data: { items: [], files, dragOperationsMask: 1 },
    });
}

test('a chosen file opens as a run that says what it lacks, and a dropped folder lists what came of it', async () => {
  const [{ url }, space] = [await servedLab(), Workspace.forTest()];
  const page = await open(url);
  await page.getByRole('button', { name: 'Import' }).click();
  const choosing = page.waitForEvent('filechooser');
  await page.getByRole('button', { name: 'Choose files…' }).click();
  await (await choosing).setFiles(space.write('logs/order.json', ORDER));
  await textOf(page.getByRole('region', { name: 'Verdict' })).toMatch(/browser-use history\s+Missing: .*oracle.*video/);
  await textOf(page.getByRole('region', { name: 'Screen track' })).toContain('nothing watched its screen');
  expect(await page.getByRole('button', { name: /^Replay/ }).count()).toBe(0);

  space.write('logs/e1/traj.jsonl', lines(EPISODE));
  space.write('logs/e1/step_1.png', png(255));
  space.write('logs/z-cut.json', ORDER.slice(0, 900));
  await drop(page, path.join(space.folder, 'logs'));
  const dialog = page.getByRole('dialog');
  await textOf(dialog).toMatch(
    /Imported 1 run; the lab had 1 run already; 1 file could not be imported.*z-cut.json\s+It is cut off.*OSWorld/s,
  );
  await expectAccessible(page);
  await dialog.getByRole('listitem').filter({ hasText: 'OSWorld' }).getByRole('link').click();
  await page.keyboard.press('v');
  await expect.poll(() => page.getByLabel('Screen video').evaluate((v: HTMLVideoElement) => v.videoWidth)).toBe(64);

  // Where `faillab app FILE` leads.
  const file = space.write('menu.json', JSON.stringify(TRAJECTORY));
  await page.goto(`${url}#/open?${new URLSearchParams({ file })}`);
  await textOf(page.getByRole('region', { name: 'Verdict' })).toContain('An ATIF trajectory');
});

test('a file that is sent cannot be named to lie outside its import', async () => {
  const { url } = await servedLab();
  const body = JSON.stringify({ ticket: 't', name: 'a/../../b.json', base64: '' });
  const answer = await fetch(`${url}api/sendImport`, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body,
  });
  expect([answer.status, await answer.json()]).toEqual([422, { error: expect.stringContaining('leads outside') }]);
});

test('a trace by the current Playwright has its inputs, targets, video and pages', async () => {
  const { lab, url } = await servedLab();
  const file = path.join(Workspace.forTest().folder, 'order.zip');
  const browser = await chromium.launch({ executablePath: await findChromium() });
  try {
    const context = await browser.newContext();
    await context.tracing.start({ screenshots: true, snapshots: true });
    const shop = await context.newPage();
    const body = `<!doctype html><meta charset="utf-8"><h1>Shop</h1><label>Item <input></label>
      <select aria-label="Size"><option>Small<option>Large</select>
      <button onclick="document.querySelector('h1').textContent = 'Ordered'">Order</button><button disabled>Pay</button>`;
    await shop.route('**', (route) => route.fulfill({ body, contentType: 'text/html' }));
    await shop.goto('http://localhost/');
    await shop.getByLabel('Item').fill('thé');
    await shop.getByLabel('Size').selectOption('Large');
    await shop.getByRole('button', { name: 'Order' }).click();
    await shop.getByRole('button', { name: 'Pay' }).click({ trial: true, force: true });
    await context.tracing.stop({ path: file });
  } finally {
    await browser.close();
  }
  const { run } = await bring({ lab, folder: '' }, file);
  expect(run.actions.map(describeAction)).toEqual([
    'navigate http://localhost/',
    `type "thé" into textbox 'Item'`,
    `select "Large" in combobox 'Size'`,
    `click button 'Order'`,
  ]);
  expect(run).toMatchObject({ outcome: 'unjudged', findings: [], video: expect.any(String) });

  const page = await open(`${url}#/runs/${run.id}/steps/${run.steps}`);
  await page.getByRole('region', { name: 'Verdict' }).waitFor();
  await page.keyboard.press('b');
  const recorded = await recordedPage(page);
  await textOf(recorded.locator('h1')).toBe('Ordered');
  expect(await recorded.locator('input').inputValue()).toBe('thé');
});
