import { afterAll, beforeAll, expect, test } from 'vitest';
import { actionsOf } from '../../core/actions.ts';
import { PATTERNS } from '../../core/taxonomy.ts';
import { currentStep, recordedPage, rowsOf, textOf, useBrowser } from './app-page.ts';
import { recordDemo } from './demo.ts';

const open = useBrowser();
let demo: Awaited<ReturnType<typeof recordDemo>>;
beforeAll(async () => {
  demo = await recordDemo(3);
});
afterAll(() => demo?.close());

test('a failed run opens at its finding, with the pattern explained and the hit where the click went', async () => {
  const page = await open(`${demo.url}#/runs/${demo.run.id}`);
  const finding = demo.run.findings[0]!;
  await page.waitForURL(`**/steps/${finding.step}`);
  const findings = await page.getByRole('region', { name: 'Findings' }).innerText();
  const { name, definition, guard } = PATTERNS['target-grounding-error'];
  for (const text of [name, finding.message, definition, guard]) expect(findings).toContain(text);
  await textOf(page.getByRole('region', { name: 'Verdict' })).toMatch(/Claimed success.*2 of 2 checks failed/s);
  await textOf(page.getByRole('region', { name: 'Agent track' })).toMatch(/click.*Result.*Send/s);
  await textOf(page.getByRole('region', { name: 'Screen track' })).toMatch(/click region 'Cookie banner'\s+evidence/);

  const { point } = actionsOf(demo.workspace.lab.events(demo.run.id)).at(-1)!;
  const video = (await page.getByLabel('Screen video').boundingBox())!;
  const hit = page.getByRole('img', { name: "Hit: region 'Cookie banner'" });
  const ring = (await hit.locator('circle').last().boundingBox())!;
  expect((ring.x + ring.width / 2 - video.x) / video.width).toBeCloseTo(point!.x / 1280, 2);
  expect((ring.y + ring.height / 2 - video.y) / video.height).toBeCloseTo(point!.y / 720, 2);
});

test('links, keys, findings and playback all move one playhead', async () => {
  const link = `${demo.url}#/runs/${demo.run.id}`;
  const page = await open(`${link}/steps/1`);
  await textOf(currentStep(page)).toContain("click button 'Support'");
  for (const key of ['ArrowDown', 'ArrowRight']) await page.keyboard.press(key);
  await page.waitForURL('**/steps/2');
  const field = async () => (await recordedPage(page)).getByRole('textbox', { includeHidden: true }).inputValue();
  await page.keyboard.press('b');
  await expect.poll(field).toBe('');
  await page.keyboard.press('a');
  await expect.poll(field).toBe('hello');

  await page.keyboard.press('v');
  await page.getByRole('button', { name: /Target Grounding Error/ }).click();
  await textOf(currentStep(page)).toContain('Cookie banner');
  await page.goto(`${link}/steps/1`);
  await textOf(currentStep(page)).toContain("click button 'Support'");
  await page.getByRole('button', { name: 'Play', exact: true }).click();
  await page.waitForURL(`**/steps/${demo.run.steps}`);
});

test('the panels hold the prompt, the checks and the versions', async () => {
  const page = await open(`${demo.url}#/runs/${demo.run.id}/steps/1`);
  const panel = page.getByRole('tabpanel');
  await page.getByRole('tab', { name: 'Prompt' }).click();
  await textOf(panel).toContain(demo.run.instruction);
  await page.keyboard.press('5');
  for (const { check, saw } of demo.run.checks) for (const text of [check, saw]) await textOf(panel).toContain(text);
  await page.keyboard.press('6');
  for (const text of ['Exited with code 0', ...Object.values(demo.run.versions)]) await textOf(panel).toContain(text);
});

test('a campaign gives its rate and leads to each run', async () => {
  const { id, runs, reproduced } = demo.campaign;
  const page = await open(`${demo.url}#/campaigns/${id}`, { colorScheme: 'dark' });
  await textOf(page.getByRole('region', { name: 'Rate' })).toContain(`${reproduced} of 3 reproduced`);
  const rows = await rowsOf(page, 'Results').allInnerTexts();
  expect(rows).toEqual(runs.map((run) => expect.stringMatching(new RegExp(`${run.id}\\s+${run.outcome}`, 'i'))));
  await page.getByRole('link', { name: 'Run 2' }).click();
  await page.waitForURL(`**/runs/${runs[1]!.id}/steps/*`);
  await page.getByRole('link', { name: `cassette replay of ${demo.run.id}` }).click();
  await page.getByRole('link', { name: `Replays: ${reproduced} of 3 reproduced` }).click();
  await page.waitForURL(`**/campaigns/${id}`);
});
