import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { isValid, type Campaign } from '../../../core/campaign.ts';
import { Catalog } from '../../../replay/catalog.ts';
import { Workspace } from '../../support/workspace.ts';

test('a replay that is killed or stopped again and again ends with one valid run for each seed', async () => {
  const workspace = Workspace.forTest();
  const catalog = new Catalog(workspace.lab);
  const page = `<script>document.write(location.search.slice(1) % 2 ? 'Odd' : 'Even')</script>`;
  const fields = { start: { serve: './site', page: 'index.html?{seed}' }, oracle: [{ text: 'Even' }], settle: 0.05 };
  const source = await workspace.record(workspace.task(page, fields), workspace.script(''));
  const validRuns = () => catalog.runs().items.filter((run) => run.campaign && isValid(run));

  let args = ['replay', source.id, '--mode', 'cassette', '-n', '10', '--jobs', '2', '--fault', 'slow-response:10ms'];
  for (const [round, signal] of (['SIGKILL', 'SIGINT', 'SIGKILL'] as const).entries()) {
    const before = validRuns().length;
    const { child, ended } = workspace.start(args);
    await expect.poll(() => validRuns().length, { interval: 20, timeout: 300_000 }).toBeGreaterThan(before);
    // At another point of the next runs each time.
    await sleep(round * 150);
    child.kill(signal);
    await ended;
    args = ['resume'];
  }
  const kept = validRuns().map(({ id }) => id);
  const results = await Promise.all([1, 2, 3].map(() => workspace.faillab(['resume', '--json'])));
  expect(results.map(({ code }) => code).sort()).toEqual([0, 2, 2]);
  const campaign: Campaign = JSON.parse(results.find(({ code }) => code === 0)!.stdout);
  expect(campaign).toMatchObject({ valid: 10, passed: 5, reproduced: 5, resumable: false });
  expect(campaign.runs.map(({ seed }) => seed)).toEqual([1, 2, 3, 4, 5, 6, 7, 8, 9, 10]);
  expect(campaign.runs.map(({ faults }) => faults?.length)).toEqual(Array(10).fill(1));
  expect(campaign.runs.map(({ id }) => id)).toEqual(expect.arrayContaining(kept));
  expect(validRuns()).toHaveLength(10);
  expect(catalog.runs().items).toHaveLength(1 + 10 + campaign.replaced.length);
});

test('retries stop once six runs in a row are invalid', async () => {
  const workspace = Workspace.forTest();
  const task = workspace.task('<p>Hello', { setup: workspace.script('process.exit(3)', 'setup.mjs') });
  const args = ['run', task, '-n', '5', '--jobs', '1', '--retries', '20', '--', ...workspace.script('')];
  const campaign: Campaign = await workspace.json(args, { code: 125 });
  expect([campaign.runs.length, campaign.replaced.length]).toEqual([5, 6]);

  fs.rmSync(path.join(workspace.folder, 'site'), { recursive: true });
  expect(await workspace.faillab(['resume'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('needs the files'),
  });
  expect(await workspace.faillab(['resume', 'zzz'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('no campaign'),
  });
  expect(await workspace.json(['show', campaign.id])).toEqual(campaign);
});
