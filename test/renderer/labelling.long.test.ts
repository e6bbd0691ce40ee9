import fs from 'node:fs';
import path from 'node:path';
import type { Page } from 'playwright';
import { expect, onTestFinished, test } from 'vitest';
import { ledgerOf } from '../../core/labels/ledger.ts';
import { fileNameOf, LabelStore } from '../../recorder/store/labels.ts';
import { judged, servedLab, storeRun } from '../server/stored-runs.ts';
import { Workspace } from '../support/workspace.ts';
import { expectAccessible, rowsOf, textOf, useBrowser } from './app-page.ts';
import { recordDemo } from './demo.ts';

const open = useBrowser();
const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true });
const panel = (page: Page) => page.getByRole('complementary', { name: 'Your judgement' });
const allSaved = (page: Page) => textOf(page.getByRole('status', { name: 'Saving' })).toMatch('All saved');
const entriesIn = (lab: { folder: string }) => new LabelStore(lab.folder).read().entries;

async function press(page: Page, keys: string) {
  for (const key of keys.split(' ')) await page.keyboard.press(key);
}

async function giveName(page: Page, name: string) {
  await page.getByRole('textbox', { name: 'Your name' }).waitFor();
  await page.keyboard.type(`${name}\n`);
}

/** Waits for a run to be on the desk, then presses the keys. */
async function at(page: Page, place: string, keys?: string) {
  await panel(page).filter({ hasText: place }).getByRole('list', { name: 'Patterns' }).waitFor();
  if (keys) await press(page, keys);
}

test('three annotators label blind by keyboard, a fourth adjudicates, and κ follows', async () => {
  const demo = await recordDemo(1);
  onTestFinished(demo.close);
  const { lab } = demo.workspace;
  const third = storeRun(lab, 'third', judged(false));
  const page = await open(`${demo.url}#/labelling`);
  await button(page, 'New study').waitFor();
  await press(page, 'n');
  await giveName(page, 'A');
  await page.getByRole('textbox', { name: 'Name', exact: true }).fill('pilot');
  await page.getByRole('combobox', { name: 'Runs', exact: true }).selectOption('All runs');
  await page.getByText('3 runs chosen').waitFor();
  await button(page, 'Create').click();
  await textOf(rowsOf(page, 'Studies').first()).toMatch(/3 runs, 3 raters each, blind\s+0 of 9/);

  await press(page, 'Enter');
  await at(page, 'Run 1 of 3', 'g , e ArrowDown');
  await textOf(page.getByRole('note', { name: 'Definition' })).toMatch(/State Exposure Gap.*Example:/s);
  await button(page, 'Mark step 2').waitFor();
  await press(page, '. ;');
  await page.keyboard.type('seen by A alone\n');
  await press(page, 'Enter');
  await at(page, 'Run 2 of 3', 's');
  await at(page, 'Run 3 of 3', 'z Enter u q Enter Enter');
  await page.getByText('labelled 2 runs and skipped 1').waitFor();
  await press(page, 'Enter');
  await at(page, 'Run 2 of 3', 'g Enter Enter');
  await allSaved(page);
  expect(ledgerOf(entriesIn(lab)).items.get(demo.run.id)?.people).toMatchObject([
    {
      primary: 'target-grounding-error',
      secondary: ['state-exposure-gap'],
      step: 2,
      note: 'seen by A alone',
      blind: true,
    },
  ]);

  const second = await open(demo.url);
  const sent: Promise<string>[] = [];
  second.on(
    'response',
    (response) => response.url().endsWith('labelEntries') && sent.push(response.text().catch(() => '')),
  );
  await second.goto(`${demo.url}#/labelling/desk?study=pilot`);
  await giveName(second, 'B');
  await at(second, 'Run 1 of 3');
  const finding = demo.run.findings[0]!.message;
  await second.getByRole('tab', { name: 'Run', exact: true }).click();
  await second.getByRole('region', { name: 'Versions' }).waitFor();
  const shown = await second.locator('.bench-run').innerText();
  expect(shown).not.toMatch(/grounding/i);
  expect(shown).not.toContain(demo.run.task);
  expect(shown).not.toContain(demo.run.agent!.command[1]);
  expect(await second.locator('body').innerText()).not.toContain(finding);
  expect((await Promise.all(sent)).join()).toMatch(/withheld/);
  expect((await Promise.all(sent)).join()).not.toMatch(/grounding|seen by A/);
  await press(second, 'g Enter');
  await textOf(second.getByRole('list', { name: 'Labels' })).toMatch('seen by A alone');
  await second.getByText(finding).first().waitFor();
  await expectAccessible(second);
  await press(second, 'Enter');
  await at(second, 'Run 2 of 3', 'g Enter Enter');
  await at(second, 'Run 3 of 3', 'q Enter');
  await allSaved(second);

  // The third takes over the first one's window, which must not show what that one saved.
  await button(page, 'Annotator: A').click();
  await giveName(page, 'C');
  await at(page, 'Run 1 of 3');
  expect(await page.locator('body').innerText()).not.toMatch(/seen by A/);
  await press(page, 'g Enter Enter');
  await at(page, 'Run 2 of 3', 'g Enter Enter');
  await at(page, 'Run 3 of 3', '/');
  await page.keyboard.type('model e\n\n');
  await allSaved(page);

  await button(page, 'Annotator: C').click();
  await giveName(page, 'D');
  await page.goto(`${demo.url}#/labelling`);
  await rowsOf(page, 'Studies').first().getByRole('link', { name: 'Adjudicate (1)' }).click();
  await at(page, 'Dispute 1 of 1', 'q Enter');
  await page.getByText('History (6)').click();
  await textOf(page.getByRole('list', { name: 'History' })).toMatch(/None taken back.*C labelled.*D settled/s);
  await button(page, 'Next').click();
  await button(page, 'Agreement').click();

  // Agreement is 7/9 where chance gives 41/81.
  await textOf(page.getByRole('group', { name: 'Fleiss’ κ' })).toMatch('0.550');
  await textOf(page.getByRole('group', { name: 'Krippendorff’s α' })).toMatch('0.600');
  await textOf(rowsOf(page, 'Pairs of annotators').first()).toMatch(/A and B\s+3 of 3\s+1.000/);
  await textOf(rowsOf(page, 'Detectors').first()).toMatch(/Target Grounding Error\s+100%/);
  await expectAccessible(page);
  expect(ledgerOf(entriesIn(lab)).items.get(third)?.settlement).toMatchObject({
    annotator: 'D',
    primary: 'environment',
  });
});

test('killing the server while labelling loses no label, though the page closes and the secret changes', async () => {
  const workspace = Workspace.forTest();
  const runs = ['a', 'b'].map((task) => storeRun(workspace.lab, task, judged(false)));
  // The queue leaves out a run that the lab lacks.
  const items = ['deleted', ...runs];
  const author = { annotator: 'A', kind: 'person' } as const;
  new LabelStore(workspace.lab.folder).record(author, { type: 'study', study: 'pilot', items });
  const serve = async (...options: string[]) => {
    const { child, output, ended } = workspace.start(['ui', '--json', ...options], {
      DISPLAY: '',
      WAYLAND_DISPLAY: '',
    });
    const kill = async () => void (child.kill('SIGKILL'), await ended);
    onTestFinished(kill);
    await expect.poll(() => output.stdout).toMatch(/\n/);
    return { url: JSON.parse(output.stdout).url as string, kill };
  };
  const given = () => entriesIn(workspace.lab).flatMap((entry) => (entry.type === 'label' ? entry.primary : []));

  const first = await serve();
  const page = await open(`${first.url}#/labelling/desk?study=pilot`);
  await giveName(page, 'A');
  await at(page, 'Run 1 of 2', 'm');
  await page.getByRole('button', { name: 'Model Error', pressed: true }).waitFor();
  await page.reload();
  await at(page, 'Run 1 of 2', 'Enter Enter');
  await allSaved(page);
  await at(page, 'Run 2 of 2');
  await first.kill();
  await press(page, 'z Enter u q Enter');
  await page.getByText('This browser is keeping 3 changes').waitFor();
  expect(given()).toEqual(['model-error']);

  const later = await page.context().newPage();
  await page.close();
  const second = await serve('--port', new URL(first.url).port);
  expect(second.url).not.toBe(first.url);
  await later.goto(second.url);
  await expect.poll(given).toEqual(['model-error', 'none', 'environment']);

  // The lab stores this one, and the page is reloaded without hearing so.
  await later.goto(`${second.url}#/labelling/desk?study=pilot`);
  await later.route('**/saveLabelEntries', (route) =>
    route
      .fetch()
      .then(() => route.abort())
      .catch(() => {}),
  );
  await button(later, 'Look back').click();
  await at(later, 'Run 2 of 2', 'h Enter');
  await expect.poll(given).toHaveLength(4);
  await later.getByText('This browser is keeping 1 change').waitFor();
  await later.reload();
  await later.getByText('This browser is keeping 1 change').waitFor();
  await later.unroute('**/saveLabelEntries');
  await allSaved(later);
  await later.getByText('You have labelled 2 runs').waitFor();
  const standing = runs.map((run) => ledgerOf(entriesIn(workspace.lab)).items.get(run)?.people);
  expect(standing).toMatchObject([[{ primary: 'model-error' }], [{ primary: 'observation-hallucination' }]]);
  const stored = fs.readFileSync(path.join(workspace.lab.folder, 'labels', fileNameOf(author)), 'utf8');
  expect(stored.trim().split('\n')).toHaveLength(6);
});

test('a code is added, a file that uses it is dropped, the code is merged, and the export and the run follow', async () => {
  const { lab, url } = await servedLab();
  const run = storeRun(lab, 'a', judged(false));
  const page = await open(`${url}#/labelling/files`);
  const sheet = Buffer.from(`\uFEFFItem;Annotator;Label;Note\r\n${run};B;SLOW SITE;=1+1\r\n`, 'utf16le');
  const tab = (name: string) => page.getByRole('navigation', { name: 'Labelling' }).getByRole('link', { name }).click();
  await page.getByLabel('Label files').setInputFiles({ name: 'sheet.csv', mimeType: 'text/csv', buffer: sheet });
  await textOf(page.getByRole('alert')).toMatch('sheet.csv:2: "SLOW SITE" is not in the codebook');

  await tab('Codebook');
  await button(page, 'New code').click();
  await giveName(page, 'A');
  await page.getByRole('textbox', { name: 'Name', exact: true }).fill('Slow site');
  await button(page, 'Add').click();
  await allSaved(page);
  const dataTransfer = await page.evaluateHandle(
    (bytes) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([Uint8Array.from(bytes)], 'sheet.csv'));
      return transfer;
    },
    [...sheet],
  );
  await page.dispatchEvent('main', 'drop', { dataTransfer });
  await button(page, 'Import').click();
  await page.getByText('Added 1.').waitFor();

  await tab('Codebook');
  await button(page, 'Merge Slow site').click();
  await page.getByRole('combobox', { name: 'Into' }).selectOption('Environment');
  await button(page, 'Merge').click();
  await page.getByText('Merged into Environment').waitFor();
  await allSaved(page);
  await tab('Import and export');
  const [download] = await Promise.all([page.waitForEvent('download'), button(page, 'Export CSV').click()]);
  expect(fs.readFileSync(await download.path(), 'utf8')).toContain(`${run},B,environment,,,'=1+1,person`);

  await page.goto(`${url}#/runs/${run}`);
  await button(page, 'Add yours').click();
  await page.getByRole('list', { name: 'Patterns' }).waitFor();
  await press(page, 'q Enter');
  await textOf(page.locator('.run-labels')).toMatch(/settled.*B\s+Environment.*A\s+Environment/is);
});
