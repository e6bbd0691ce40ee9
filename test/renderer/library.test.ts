import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { startServer } from '../../server/server.ts';
import { beginRun, endRun, judged, servedLab, storeCampaign, storeRun } from '../server/stored-runs.ts';
import { rowsOf, textOf, useBrowser } from './app-page.ts';

const open = useBrowser();

test('an empty lab says what to run, and a run appears as it is recorded', async () => {
  const { lab, url } = await servedLab();
  const page = await open(url);
  await textOf(page.getByRole('main')).toContain('faillab demo');
  const writer = beginRun(lab, 'greet');
  await textOf(rowsOf(page, 'Runs')).toContain('Recording');
  await page.getByRole('link', { name: 'greet' }).click();
  await textOf(page.getByRole('main')).toContain('still being recorded');
  endRun(lab, writer, judged(true));
  await textOf(page.getByRole('region', { name: 'Verdict' })).toContain('1 of 1 check held');
});

test('filters by text and outcome, lists replays as their campaign, and works by keyboard', async () => {
  const { lab, url } = await servedLab();
  const failed = storeRun(lab, 'pay-bill', judged(false));
  storeRun(lab, 'greet', judged(true));
  const campaign = storeCampaign(lab, failed, [
    judged(false),
    judged(true),
    [{ type: 'lab.fault', message: 'No page' }],
  ]);
  const page = await open(url);
  const tasks = () => expect.poll(async () => (await rowsOf(page, 'Runs').getByRole('link').allInnerTexts()).sort());
  await tasks().toEqual(['greet', 'pay-bill', 'pay-bill']);

  await page.keyboard.press('/');
  await page.keyboard.type('BILL');
  await tasks().toEqual(['pay-bill', 'pay-bill']);
  await page.getByLabel('Outcome').selectOption('passed');
  await tasks().toEqual(['pay-bill']);
  await page.keyboard.press('Enter');

  await textOf(page.getByRole('region', { name: 'Rate' })).toMatch(/50%.*1 of 2 reproduced.*9% to 91%.*1 invalid/s);
  await textOf(rowsOf(page, 'Results').last()).toMatch(/Invalid.*No page/s);
  for (const key of ['j', 'j', 'Enter']) await page.keyboard.press(key);
  await page.getByRole('region', { name: 'Verdict' }).waitFor();
  expect(page.url()).toContain(`#/runs/${campaign.runs[1]}`);
  await page.keyboard.press('Escape');
  await page.waitForURL(`**/#/campaigns/${campaign.id}`);
});

test('the next launch has the same filter, and the stored index before the server has listed anything', async () => {
  const { lab, server, url } = await servedLab();
  for (const task of ['pay-bill', 'greet']) storeRun(lab, task, judged(true));
  const page = await open(url);
  await page.getByLabel('Filter').fill('greet');
  await textOf(page.getByRole('status')).toBe('1 of 2 shown');
  await server.close();
  await textOf(page.getByRole('alert')).toContain('The lab is not answering');

  const next = await startServer({ lab });
  try {
    await page.route('**/api/library', () => {});
    await page.goto(next.url);
    await textOf(rowsOf(page, 'Runs')).toContain('greet');
  } finally {
    await next.close();
  }
});

test('works in a browser that gives it no storage', async () => {
  const { lab, url } = await servedLab();
  storeRun(lab, 'greet', judged(true));
  const page = await open(url);
  await page.addInitScript(() => Object.defineProperty(window, 'indexedDB', { value: undefined }));
  await page.reload();
  await textOf(rowsOf(page, 'Runs')).toContain('greet');
});

test('says what cannot be read, and lists the rest', async () => {
  const { lab, url } = await servedLab();
  storeRun(lab, 'greet', judged(true));
  const damaged = storeRun(lab, 'pay-bill', judged(true));
  fs.writeFileSync(path.join(lab.runsFolder, damaged, 'run.json'), '{');
  const page = await open(url);
  await textOf(rowsOf(page, 'Runs')).toContain('greet');
  await page.getByText('1 file could not be read').click();
  await textOf(page.getByRole('note')).toContain(`${damaged}${path.sep}run.json is damaged`);
  for (const [route, message] of [
    [`runs/${damaged}`, 'is damaged'],
    ['campaigns/absent', 'There is no campaign "absent"'],
    ['elsewhere', 'There is no such page'],
  ]) {
    await page.goto(`${url}#/${route}`);
    await textOf(page.getByRole('main')).toContain(message);
  }
});
