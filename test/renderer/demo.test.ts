import { afterAll, beforeAll, expect, test } from 'vitest';
import { actionsOf } from '../../core/actions.ts';
import { PATTERNS } from '../../core/taxonomy.ts';
import { currentStep, expectAccessible, recordedPage, rowsOf, textOf, useBrowser } from './app-page.ts';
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
  const { name, definition } = PATTERNS['target-grounding-error'];
  for (const text of [name, finding.message, definition, finding.guard]) expect(findings).toContain(text);
  await textOf(page.getByRole('region', { name: 'Verdict' })).toMatch(/Claimed success.*2 of 2 checks failed/s);
  await textOf(page.getByRole('region', { name: 'Agent track' })).toMatch(/click.*Result.*Send/s);
  await textOf(page.getByRole('region', { name: 'Screen track' })).toMatch(/click region 'Cookie banner'\s+evidence/);

  const { point } = actionsOf(demo.workspace.lab.events(demo.run.id)).at(-1)!;
  const video = (await page.getByLabel('Screen video').boundingBox())!;
  const hit = page.getByRole('img', { name: "Hit: region 'Cookie banner'" });
  const ring = (await hit.locator('circle').last().boundingBox())!;
  expect((ring.x + ring.width / 2 - video.x) / video.width).toBeCloseTo(point!.x / 1280, 2);
  expect((ring.y + ring.height / 2 - video.y) / video.height).toBeCloseTo(point!.y / 720, 2);

  const meant = (await page.getByRole('img', { name: "Meant: button 'Send'" }).locator('rect').last().boundingBox())!;
  expect(meant.x + meant.width / 2).toBeCloseTo(ring.x + ring.width / 2, -1);
  expect(meant.y + meant.height / 2).toBeCloseTo(ring.y + ring.height / 2, -1);
  await textOf(page.getByRole('region', { name: 'What the agent saw' })).toMatch(/button "Send"\s+meant/);
  const drawn = (canvas: HTMLCanvasElement) => canvas.getContext('2d')!.getImageData(5, 5, 1, 1).data[3];
  await expect.poll(() => page.locator('.filmstrip canvas').first().evaluate(drawn)).toBe(255);
  await expectAccessible(page);

  await page.getByText(/pieces of evidence/).click();
  await page
    .getByRole('list', { name: 'Evidence' })
    .getByRole('button', { name: /^Reply/ })
    .click();
  await textOf(page.getByRole('tabpanel', { name: 'Reply' })).toContain('pressing Send');
});

test('links, keys, findings and playback all move one playhead', async () => {
  const link = `${demo.url}#/runs/${demo.run.id}`;
  const page = await open(`${link}/steps/1`, { permissions: ['clipboard-read', 'clipboard-write'] });
  await textOf(currentStep(page)).toContain("click button 'Support'");
  for (const key of ['ArrowDown', 'ArrowRight']) await page.keyboard.press(key);
  await page.waitForURL('**/steps/2');
  await page.keyboard.press('c');
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toBe(`${link}/steps/2`);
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

test('the panels hold what is new in the prompt, the call and its result, the checks and the versions', async () => {
  const page = await open(`${demo.url}#/runs/${demo.run.id}/steps/1`);
  const panel = page.getByRole('tabpanel');
  await page.getByRole('tab', { name: 'Prompt' }).click();
  await textOf(panel).toContain(demo.run.instruction);
  await page.keyboard.press('j');
  await textOf(panel).toMatch(/New since step 1: about \d+ tokens, estimated.*Clicked \[\d+\] button "Support"/s);
  await page.keyboard.press('4');
  await textOf(panel.getByRole('region', { name: 'Call 1' })).toMatch(/type.*"hello"/s);
  await textOf(panel.getByRole('region', { name: 'Result 1' })).toContain('Typed "hello"');
  await page.keyboard.press('8');
  for (const { check, saw } of demo.run.checks) for (const text of [check, saw]) await textOf(panel).toContain(text);
  await page.keyboard.press('9');
  for (const text of ['Exited with code 0', ...Object.values(demo.run.versions)]) await textOf(panel).toContain(text);
});

test('the inspector shows what an action changed, and picks nodes in the tree and on the picture', async () => {
  const page = await open(`${demo.url}#/runs/${demo.run.id}/steps/2`);
  await currentStep(page).waitFor();
  for (const key of ['ArrowRight', '5']) await page.keyboard.press(key);
  const node = page.getByRole('region', { name: 'Node' });
  await page
    .getByRole('tree', { name: 'UI tree' })
    .getByRole('treeitem', { name: /^changed textbox/ })
    .click();
  await textOf(node).toMatch(/textbox 'Message'.*value\s+was\s+\(none\)\s+now\s+hello/s);
  const box = /\d+ × \d+ at \d+, \d+/.exec(await node.innerText())![0];
  const outlined = (await page.getByRole('img', { name: "Picked: textbox 'Message'" }).locator('rect').boundingBox())!;
  await expectAccessible(page);

  await page.getByLabel('DOM', { exact: true }).check();
  await page
    .getByRole('tree', { name: 'DOM' })
    .getByRole('treeitem', { name: /^changed input/ })
    .waitFor();
  await page.mouse.click(outlined.x + 20, outlined.y + outlined.height / 2);
  await textOf(node).toMatch(/^input.*now\s+hello/s);
  expect(await node.innerText()).toContain(box);
  await page.getByRole('tree').press('ArrowLeft');
  await textOf(node).toMatch(/^form/);
});

test('a campaign gives its rate and leads to each run', async () => {
  const { id, runs, reproduced } = demo.campaign;
  const page = await open(`${demo.url}#/campaigns/${id}`, { colorScheme: 'dark' });
  await textOf(page.getByRole('region', { name: 'Rate' })).toContain(`${reproduced} of 3 reproduced`);
  const rows = await rowsOf(page, 'Results').allInnerTexts();
  expect(rows).toEqual(runs.map((run) => expect.stringMatching(new RegExp(`${run.id}\\s+${run.outcome}`, 'i'))));
  const grid = page.getByRole('region', { name: 'By outcome and label' });
  const reproducing = grid.getByRole('row', { name: /Target Grounding Error/ }).getByRole('link');
  expect(await reproducing.count()).toBe(reproduced);
  const durations = page.getByRole('region', { name: 'Durations' });
  await textOf(durations).toContain('No run reached the timeout of 3m');
  await expect.poll(() => durations.getByRole('link').count()).toBe(3);
  await expectAccessible(page);
  await grid.getByRole('link', { name: 'Run 2' }).click();
  await page.waitForURL(`**/runs/${runs[1]!.id}/steps/*`);
  await page.getByRole('link', { name: `cassette replay of ${demo.run.id}` }).click();
  await page.getByRole('link', { name: `Replays: ${reproduced} of 3 reproduced` }).click();
  await page.waitForURL(`**/campaigns/${id}`);
});

test('two runs open where they part, and move and play in step', async () => {
  const { id, runs } = demo.campaign;
  const [failed, passed] = ['failed', 'passed'].map((outcome) => runs.findIndex((run) => run.outcome === outcome));
  const page = await open(`${demo.url}#/campaigns/${id}`);
  for (const index of [failed, passed]) await page.getByLabel(`Select run ${index! + 1}`).click();
  await page.getByRole('link', { name: 'Compare' }).click();
  await textOf(page.getByRole('status')).toBe('They part at step 1: the screens differ.');
  await textOf(page.getByRole('region', { name: 'What differs' })).toContain("region 'Cookie banner'");
  await page.keyboard.press('d');
  await page.getByRole('img', { name: "Hit: region 'Cookie banner'" }).waitFor();
  await page.getByRole('img', { name: "Hit: button 'Send'" }).waitFor();
  await expectAccessible(page);

  await page.keyboard.press('Home');
  await expect.poll(() => page.getByRole('img', { name: "Hit: button 'Support'" }).count()).toBe(2);
  await page.keyboard.press('Space');
  await page.waitForURL(`**/compare/*/*/steps/${demo.run.steps}`);
  await page.getByRole('button', { name: 'Play' }).waitFor();
});
