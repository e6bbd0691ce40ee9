import fs from 'node:fs';
import type { Page } from 'playwright';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { joinCommand } from '../../core/join-command.ts';
import type { Run } from '../../core/run.ts';
import { InvestigationStore } from '../../recorder/store/investigations.ts';
import { startServer } from '../../server/server.ts';
import { exported, imported } from '../replay/bundle/rig.ts';
import { emptyLab } from '../server/work/empty-lab.ts';
import { Workspace } from '../support/workspace.ts';
import { expectAccessible, rowsOf, useBrowser } from './app-page.ts';
import { button, field, region } from './record/journey.ts';

const open = useBrowser();
const PATIENCE = { timeout: 900_000 };
const space = new Workspace();
const PAGE = `<button>Help</button> <button onclick="result.value = 'Copied'">Save a copy</button>
  <button onclick="result.value = 'Stored'">Save</button> <output id="result"></output>`;
const presses = (name: string) =>
  `for (const name of ['Help', '${name}']) await page.getByRole('button', { name, exact: true }).click({ force: true })`;
const sound = space.agent(presses('Save'), 'sound.mjs');
let failure: Run;
let task: string;
let server: Awaited<ReturnType<typeof startServer>>;

beforeAll(async () => {
  task = space.task(PAGE, { oracle: [{ text: 'Stored' }], settle: 0.3 });
  failure = await space.record(task, space.agent(presses('Save a copy')));
  server = await startServer({ lab: space.lab });
}, PATIENCE.timeout);
afterAll(async () => {
  await server.close();
  space.remove();
});

const shown = (page: Page) => expect.poll(() => page.getByRole('main').innerText(), PATIENCE);

async function choose(page: Page, kind: string) {
  await button(page, /^Investigate/).click();
  await page.getByRole('radio', { name: kind }).check();
  return page.getByRole('dialog');
}

test('a failure is triaged and minimised, and its fix is checked', PATIENCE, async () => {
  const page = await open(`${server.url}#/runs/${failure.id}`);
  let dialog = await choose(page, 'Triage');
  await field(dialog, 'Runs of each mode').fill('2');
  await button(dialog, 'Start').click();
  await shown(page).toMatch(/actions.*0 of 2 \(up to 66%\)\s+2 of 2 100%.*The run has no model replies/s);
  await expectAccessible(page);
  await page.getByRole('link', { name: 'actions' }).click();
  await page.getByRole('link', { name: /Part of triage/ }).click();

  await button(page, 'Find the fewest steps that show it').click();
  await field(dialog, 'Budget').fill('plenty');
  await field(dialog, 'Actions to keep').fill('3');
  await expect.poll(() => dialog.innerText()).toMatch(/from 1 to 2.*Give a number of trials/s);
  await expectAccessible(page);
  await field(dialog, 'Budget').fill('30');
  await field(dialog, 'Actions to keep').fill('');
  await field(dialog, 'Trials to measure a rate').fill('2');
  await button(dialog, 'Start').click();
  await shown(page).toContain('2 actions shrank to 1');
  expect(await rowsOf(page, 'Actions that stay').allInnerTexts()).toEqual([expect.stringContaining('Save a copy')]);
  await expectAccessible(page);
  await page.getByRole('link', { name: /^run / }).click();
  await shown(page).toContain(`Shrunk from the 2 actions of run ${failure.id}`);

  await page.goto(`${server.url}#/runs/${failure.id}`);
  for (const [command, verdict] of [
    ['', 'Not fixed: the failure came back in 1 of 1'],
    [joinCommand(sound), 'Fixed: 1 of 1 passed'],
  ] as const) {
    dialog = await choose(page, 'Check a fix');
    await expect.poll(() => region(page, 'So far').getByRole('link').count()).toBe(2);
    await field(dialog, 'Runs').fill('1');
    await field(dialog, "Agent's command").fill(command);
    await button(dialog, 'Start').click();
    await shown(page).toContain(verdict);
    await expectAccessible(page);
  }
  await page.getByRole('link', { name: 'Compare with before' }).waitFor();
});

test('a sweep finds the fault that breaks a sound run, and offers a check under it', PATIENCE, async () => {
  const passed = await space.record(task, sound);
  const page = await open(`${server.url}#/runs/${passed.id}`);
  const dialog = await choose(page, 'Stress');
  expect(await dialog.getByRole('radio', { name: 'Triage' }).count()).toBe(0);
  await field(dialog, 'Runs to confirm a rate').fill('4');
  await button(dialog, 'Choose none').click();
  await expect.poll(() => dialog.innerText()).toContain('Choose a fault to try.');
  await dialog.getByText('Clock, chance and faults').click();
  await field(dialog, 'Faults').fill('overlay');
  await expectAccessible(page);
  await button(dialog, 'Start').click();
  await shown(page).toMatch(/Breaks the run\s+overlay\s+3 of 3/i);
  await expectAccessible(page);
  await button(page, 'Check a fix under overlay').click();
  expect(await field(dialog, 'Faults').inputValue()).toBe('overlay');
});

test('an imported run is investigated only once it is trusted, and Cancel stops that', PATIENCE, async () => {
  const { workspace, url } = await emptyLab();
  await imported(workspace.lab, (await exported(space, failure.id)).file);
  const store = new InvestigationStore(workspace.lab.folder);
  const page = await open(`${url}#/runs/${failure.id}`);
  for (const kind of ['triage', 'minimize']) {
    const answer = await page.request.post(`${url}api/startInvestigation`, { data: { run: failure.id, kind } });
    expect([answer.status(), await answer.text()]).toEqual([422, expect.stringContaining('Nothing was run')]);
  }
  const dialog = await choose(page, 'Triage');
  await field(dialog, 'Runs of each mode').fill('500');
  await button(dialog, 'Start').click();
  await region(page, 'What would run').waitFor();
  expect(fs.existsSync(store.folder)).toBe(false);
  await button(page, 'Trust and run').click();
  await shown(page).toMatch(/[1-9] runs? ended, of 500/);
  await expectAccessible(page);
  await page.getByRole('link', { name: 'Watch' }).click();
  await page.getByRole('link', { name: 'Open the investigation' }).click();
  await button(page, 'Cancel').click();
  await shown(page).toContain('It was stopped, so this rests on the runs that had ended.');
  expect(store.all().items).toMatchObject([{ ended: true, report: { interrupted: true } }]);
});
