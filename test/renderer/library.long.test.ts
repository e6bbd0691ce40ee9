import fs from 'node:fs';
import path from 'node:path';
import type { Page } from 'playwright';
import { expect, test } from 'vitest';
import { buildReport, toReportRun } from '../../core/report.ts';
import { LabelStore } from '../../recorder/store/labels.ts';
import { Catalog } from '../../replay/catalog.ts';
import { startServer } from '../../server/server.ts';
import { rediagnose } from '../server/scripted-runs.ts';
import { beginRun, endRun, judged, servedLab, storeCampaign, storeRun } from '../server/stored-runs.ts';
import { expectAccessible, rowsOf, textOf, useBrowser } from './app-page.ts';

const open = useBrowser();

/** The ids of the rows on show. */
function listed(page: Page, table = 'Runs') {
  return expect.poll(async () => (await rowsOf(page, table).locator('code').allInnerTexts()).sort());
}

test('an empty lab offers the demo, and a run appears as it is recorded', async () => {
  const { lab, url } = await servedLab();
  const page = await open(url);
  await textOf(page.getByRole('main')).toContain('faillab demo');
  await page.getByRole('button', { name: /demo/ }).waitFor();
  await expectAccessible(page);
  const writer = beginRun(lab, 'greet');
  await textOf(rowsOf(page, 'Runs')).toContain('Recording');
  await page.getByRole('link', { name: 'greet' }).click();
  await textOf(page.getByRole('main')).toContain('still being recorded');
  endRun(lab, writer, judged(true));
  await textOf(page.getByRole('region', { name: 'Verdict' })).toContain('1 of 1 check held');
});

test('every filter narrows the list and is in the address, and the list follows new diagnoses and labels', async () => {
  const { lab, url } = await servedLab();
  const failed = storeRun(lab, 'pay-bill', judged(false));
  const passed = storeRun(lab, 'greet', judged(true), { agent: { command: ['python', 'bot.py'], cwd: '/shop' } });
  const phone = storeRun(lab, 'note', [{ type: 'lab.fault', message: 'No device' }], {
    task: { id: 'note', surface: 'mobile', instruction: 'Write.', start: { serve: '.' }, oracle: [] },
  });
  const { runs: replays, id } = storeCampaign(lab, failed, [judged(false), judged(true)]);
  const page = await open(url);
  await listed(page).toEqual([failed, passed, phone, ...replays].sort());

  rediagnose(lab, failed, ['state-exposure-gap', 'progress-check-failure']);
  const labels = new LabelStore(lab.folder);
  for (const annotator of ['first', 'second'])
    labels.record({ annotator, kind: 'person' }, { type: 'label', item: passed, primary: 'none' });
  await textOf(rowsOf(page, 'Runs').filter({ hasText: failed })).toMatch(/State Exposure Gap\s+\+1/);
  await textOf(rowsOf(page, 'Runs').filter({ hasText: passed })).toContain('Settled: None');
  await expectAccessible(page);

  for (const [menu, parameter, value, expected] of [
    ['Task', 'task', 'pay-bill', [failed, ...replays]],
    ['Agent', 'agent', 'shop/bot.py', [passed]],
    ['Surface', 'surface', 'mobile', [phone]],
    ['Outcome', 'outcome', 'passed', [passed, replays[1]]],
    ['Pattern', 'pattern', 'state-exposure-gap', [failed]],
    ['Pattern', 'pattern', 'progress-check-failure', []],
    ['Silent', 'silent', 'yes', [failed, replays[0]]],
    ['Label state', 'label', 'settled', [passed]],
  ] as const) {
    await page.getByRole('combobox', { name: menu }).selectOption(value);
    await listed(page).toEqual([...expected].sort());
    await expect.poll(() => page.url()).toBe(`${url}#/runs?${new URLSearchParams({ [parameter]: value })}`);
    await page.getByRole('button', { name: 'Clear filters' }).click();
  }
  for (const [query, expected] of [
    ['pattern=progress-check-failure&secondary=yes', [failed]],
    ['q=%22no+DEVICE%22', [phone]],
    [`campaign=${id}`, replays],
    ['outcome=sideways', []],
  ] as const) {
    await page.goto(`${url}#/runs?${query}`);
    await listed(page).toEqual([...expected].sort());
  }
  await page.getByRole('searchbox').fill(`http://127.0.0.1:1/an-earlier-launch/#/runs/${passed}`);
  await textOf(page.getByRole('heading', { level: 1 })).toBe('greet');
});

test('the keys lead from a search to a campaign and its run, and back to the same search', async () => {
  const { lab, url } = await servedLab();
  const failed = storeRun(lab, 'pay-bill', judged(false));
  storeCampaign(lab, storeRun(lab, 'greet', judged(true)), [judged(true)]);
  const campaign = storeCampaign(lab, failed, [
    judged(false),
    judged(true),
    [{ type: 'lab.fault', message: 'No page' }],
  ]);
  const page = await open(url);
  await rowsOf(page, 'Runs').first().waitFor();
  for (const key of ['2', '/']) await page.keyboard.press(key);
  await page.keyboard.type('BILL');
  await listed(page, 'Campaigns').toEqual([campaign.id]);
  await expectAccessible(page);
  await page.keyboard.press('Enter');

  await textOf(page.getByRole('region', { name: 'Rate' })).toMatch(/50%.*1 of 2 reproduced.*9% to 91%.*1 invalid/s);
  await textOf(rowsOf(page, 'Results').last()).toMatch(/Invalid.*No page/s);
  for (const key of ['j', 'Enter']) await page.keyboard.press(key);
  await page.getByRole('region', { name: 'Verdict' }).waitFor();
  expect(page.url()).toContain(`#/runs/${campaign.runs[1]}`);
  await page.keyboard.press('Escape');
  await page.getByRole('region', { name: 'Rate' }).waitFor();
  await page.keyboard.press('Escape');
  await page.waitForURL('**/#/campaigns?q=BILL');
});

test('deleting asks first, can be undone, spares a recording, and is for good once the trash is emptied', async () => {
  const { lab, url } = await servedLab();
  const source = storeRun(lab, 'pay-bill', judged(false));
  const campaign = storeCampaign(lab, source, [judged(false), judged(true)]);
  const writer = beginRun(lab, 'greet');
  const all = [source, ...campaign.runs, writer.manifest.id].sort();
  const page = await open(url);
  await listed(page).toEqual(all);
  const dialog = page.getByRole('dialog');
  const answer = (name: string) => dialog.getByRole('button', { name, exact: true }).click();

  for (const key of ['a', 'Delete']) await page.keyboard.press(key);
  await answer('Delete');
  await textOf(page.getByRole('alert')).toContain('is being recorded');
  new LabelStore(lab.folder).record(
    { annotator: 'A', kind: 'person' },
    { type: 'study', study: 'pilot', items: [source] },
  );
  await page.getByRole('combobox', { name: 'Task' }).selectOption('pay-bill');
  await page.getByRole('button', { name: 'Delete', exact: true }).click();
  await textOf(dialog).toMatch(/Delete 3 runs\?.*no source run.*The study “pilot”/s);
  await answer('Cancel');
  expect(lab.runIds().sort()).toEqual(all);

  await page.getByRole('button', { name: 'Delete', exact: true }).click();
  await answer('Delete');
  await listed(page).toEqual([]);
  expect(lab.runIds()).toEqual([writer.manifest.id]);
  await page.getByRole('button', { name: 'Undo' }).click();
  await listed(page).toEqual([source, ...campaign.runs].sort());

  await page.goto(`${url}#/campaigns/${campaign.id}`);
  await page.getByRole('button', { name: 'Delete this campaign' }).click();
  await answer('Delete');
  await listed(page).toEqual([source]);
  await page.getByRole('tab', { name: 'Trash' }).click();
  await textOf(page.getByRole('list', { name: 'Trash' })).toContain('1 campaign and 2 runs');
  await expectAccessible(page);
  await page.getByRole('button', { name: 'Empty trash' }).click();
  await answer('Empty trash');
  await textOf(page.getByRole('main')).toContain('The trash is empty');
  expect(fs.readdirSync(path.join(lab.folder, 'trash'))).toEqual([]);
});

test("each of the overview's bars leads to just the runs that it counts", async () => {
  const { lab, url } = await servedLab();
  const other = { agent: { command: ['python', 'bot.py'], cwd: '/shop' } };
  const ids = [true, true, false, false].map((passed) => storeRun(lab, 'pay-bill', judged(passed)));
  rediagnose(lab, ids[2]!, ['tool-schema-mismatch']);
  storeRun(lab, 'greet', judged(false), other);
  storeRun(lab, 'greet', judged(true).slice(0, 2), other);
  storeRun(lab, 'greet', [{ type: 'lab.fault', message: 'No page' }]);
  storeCampaign(lab, ids[3]!, [judged(false)]);
  const report = buildReport(new Catalog(lab).runs().items.map(toReportRun));
  const judgedIn = (runs: string[]) => runs.filter((id) => lab.manifest(id)!.result!.checks.length > 0);
  const counted = (rows: { runs: string[] }[]) => rows.map(({ runs }) => runs).filter((runs) => runs.length > 0);
  const expected = {
    Totals: [
      report,
      { runs: report.leftOut.replays },
      { runs: report.leftOut.invalid },
      report.passed,
      report.failures,
      report.silent,
    ].map(({ runs }) => runs),
    Outcomes: counted(report.byOutcome),
    Patterns: counted(report.byPattern),
    Phases: counted(report.byPhase),
    Categories: counted(report.byCategory),
    Surfaces: counted(report.bySurface).map(judgedIn),
    Agents: counted(report.byAgent).map(judgedIn),
    Tasks: counted(report.byTask),
    'With k tries': [ids],
  };

  const page = await open(`${url}#/overview`);
  await page.getByRole('link', { name: 'Tool Schema Mismatch: 1 of 3, 33% (95% interval 6% to 79%)' }).waitFor();
  await expectAccessible(page);
  const links = await Promise.all(
    Object.keys(expected).map((name) =>
      page
        .getByRole('region', { name })
        .getByRole('link')
        .evaluateAll((all) => all.map((link) => link.getAttribute('href')!)),
    ),
  );
  for (const key of ['ArrowRight', 'ArrowRight', 'ArrowDown', 'Enter']) await page.keyboard.press(key);
  await listed(page).toEqual(report.byOutcome.find(({ key }) => key === 'failed')!.runs.toSorted());

  for (const [at, [name, rows]] of Object.entries(expected).entries()) {
    const shown = [];
    for (const link of links[at]!) {
      // By way of an empty list, so that the last link's rows are not taken for this one's.
      await page.goto(`${url}#/runs?task=none`);
      await page.getByText('Nothing fits').waitFor();
      await page.goto(url + link);
      await rowsOf(page, 'Runs').first().waitFor();
      shown.push((await rowsOf(page, 'Runs').locator('code').allInnerTexts()).sort());
    }
    expect(shown.sort(), name).toEqual(rows.map((runs) => runs.toSorted()).sort());
  }
});

test('the next launch has the same filter, and the stored index before the server has listed anything', async () => {
  const { lab, server, url } = await servedLab();
  for (const task of ['pay-bill', 'greet']) storeRun(lab, task, judged(true));
  const page = await open(url);
  await page.getByRole('searchbox').fill('greet');
  await textOf(page.getByRole('status')).toBe('1 of 2 runs');
  await server.close();
  await textOf(page.getByRole('alert')).toContain('The lab is not answering');

  const next = await startServer({ lab });
  try {
    await page.route('**/api/libraryChanges', () => {});
    await page.goto(next.url);
    await textOf(rowsOf(page, 'Runs')).toContain('greet');
    await textOf(page.getByRole('status')).toBe('1 of 2 runs');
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
