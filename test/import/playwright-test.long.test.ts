import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { expect, test } from 'vitest';
import { inPackage } from '../../recorder/package-root.ts';
import { findChromium } from '../../recorder/programs.ts';
import { Workspace } from '../support/workspace.ts';
import { bring } from './logs.ts';

const SPEC = `import { test, expect } from '@playwright/test';
const shop = '<h1>Shop</h1><button onclick="this.previousSibling.innerText = \\'Ordered\\'">Order</button>';
const order = (page, timeout) => page.getByRole('button', { name: 'Order' }).click({ timeout });
test('a passes', async ({ page }) => {
  await page.setContent(shop);
  await order(page);
  await expect(page.locator('h1')).toHaveText('Ordered');
});
test('b fails', async ({ page }) => {
  await page.setContent(shop);
  await order(page);
  await expect(page.locator('h1')).toHaveText('Paid', { timeout: 1000 });
});
test('c is covered', async ({ page }) => {
  await page.setContent(shop + '<div style="position: fixed; inset: 0">Cookies</div>');
  await order(page, 15000);
});`;

test("the results folder of the current Playwright Test imports, with each test's verdict", async () => {
  const space = Workspace.forTest();
  const use = { trace: 'on', launchOptions: { executablePath: await findChromium() } };
  space.write('playwright.config.mjs', `export default ${JSON.stringify({ workers: 1, timeout: 300_000, use })}`);
  space.write('shop.spec.mjs', SPEC);
  fs.symlinkSync(inPackage('node_modules'), path.join(space.folder, 'node_modules'), 'junction');
  const cli = createRequire(import.meta.url).resolve('@playwright/test/cli');
  const { stdout } = spawnSync(process.execPath, [cli, 'test'], { cwd: space.folder, encoding: 'utf8' });
  expect(stdout).toMatch(/2 failed.*1 passed/s);

  const { runs } = await bring(space, 'test-results');
  const click = [{ type: 'click', target: { role: 'button', name: 'Order' } }];
  expect(runs).toMatchObject([
    { task: expect.stringContaining('a passes'), outcome: 'passed', actions: click, checks: [{ ok: true }] },
    { outcome: 'failed', silent: false, actions: click, checks: [{ ok: false }], findings: [] },
    { outcome: 'crashed', actions: [], primary: 'target-grounding-error' },
  ]);
});
