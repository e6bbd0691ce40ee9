import { expect, onTestFinished, test } from 'vitest';
import { startScriptedModel } from '../../../tasks/scripted-model.ts';
import { emptyLab } from '../../server/work/empty-lab.ts';
import { judged, storeRun } from '../../server/stored-runs.ts';
import { expectAccessible, textOf, useBrowser } from '../app-page.ts';
import { button, field, region } from './journey.ts';

const open = useBrowser();
const ASKS = `for (const content of ['one', 'two']) await fetch(process.env.OPENAI_BASE_URL + '/chat/completions', {
  method: 'POST', body: JSON.stringify({ model: 'scripted', messages: [{ role: 'user', content }] }) })`;

test('a replay is forked on the recorded network with pins and a fault, cancelled, and resumed', async () => {
  const { workspace, url, catalog } = await emptyLab();
  const model = await startScriptedModel(() => ({ text: 'Next' }));
  onTestFinished(() => model.close());
  const broken = JSON.stringify(workspace.write('broken', ''));
  const setup = workspace.script(
    `import fs from 'node:fs';
    if (fs.readFileSync(${broken}, 'utf8')) { fs.writeFileSync(${broken}, ''); console.error('no database'); process.exit(3); }`,
    'setup.mjs',
  );
  const task = workspace.task('<p>Hello', { setup, oracle: [{ text: 'Done' }], settle: 0.05 });
  const run = await workspace.record(task, workspace.script(ASKS), '--upstream', model.url);
  workspace.write('broken', 'once');

  const page = await open(`${url}#/runs/${run.id}`);
  await button(page, 'Replay options').click();
  const dialog = page.getByRole('dialog');
  await dialog.getByRole('radio', { name: /^Live/ }).check();
  await dialog.getByRole('radio', { name: /^The recording/ }).check();
  await field(dialog, 'Count').fill('4');
  await field(dialog, 'Live from step').fill('9');
  await textOf(dialog).toContain('Give a step from 1 to 2');
  await field(dialog, 'Live from step').fill('2');
  await dialog.getByText('Clock, chance and faults').click();
  await field(dialog, "Page's clock").fill('2031-05-06');
  await field(dialog, "Page's random seed").fill('7');
  await field(dialog, 'Add a fault').selectOption('slow-response');
  await textOf(dialog).toMatch(/clock 2031-05-06; seed 7; responses.*the real model from step 2/s);
  await expectAccessible(page);
  await button(dialog, 'Start ×4').click();

  await textOf(region(page, 'Made again')).toMatch(/1 invalid run was made again.*no database/s);
  await button(page, 'Cancel').click();
  await button(page, 'Resume').waitFor();
  await button(page, 'Resume').click();
  await textOf(dialog).toContain(`Model traffic goes to ${model.url}`);
  await button(dialog, 'Resume').click();
  await expect.poll(() => page.getByRole('main').innerText(), { timeout: 300_000 }).toMatch(/4 of 4\s+reproduced/);
  await expect.poll(() => catalog.campaigns().items).toMatchObject([{ running: false, resumable: false, valid: 4 }]);
  await expectAccessible(page);
  const pin = { clock: '2031-05-06T00:00:00.000Z', random: 7 };
  const made = { network: 'recorded', liveFrom: 2, pin, faults: [{ kind: 'slow-response' }] };
  expect(catalog.campaigns().items[0].runs).toMatchObject(Array(4).fill(made));
});

test('a live site is warned of in the dialog, and asked about before anything starts', async () => {
  const { workspace, url, call } = await emptyLab();
  // Only the stored event names that machine. The page that is replayed asks for nothing.
  const paid = {
    type: 'network',
    method: 'POST',
    url: 'https://pay.invalid/charge',
    kind: 'Fetch',
    durationMs: 1,
  } as const;
  const run = storeRun(workspace.lab, 'pay', [paid, ...judged(false)], { taskFile: workspace.write('index.html', '') });
  const page = await open(`${url}#/runs/${run}`);
  await button(page, 'Replay ×20').click();
  const dialog = page.getByRole('dialog', { name: /^Replay/ });
  await textOf(dialog).toMatch(/live site \(pay.invalid\).*20 times/);
  await field(dialog, 'Count').fill('1');
  await button(dialog, 'Start ×1').click();
  const question = page.getByRole('dialog', { name: 'Do it for real?' });
  await button(question, 'Cancel').click();
  expect(await call('jobs')).toEqual([]);
  await button(dialog, 'Start ×1').click();
  await button(question, 'Run for real').click();
  await expect.poll(() => call('jobs')).toMatchObject([{ state: 'ended', campaign: { valid: 1 } }]);
});
