import type { Page } from 'playwright';
import { expect, test } from 'vitest';
import { describeAction } from '../../../core/actions.ts';
import { driverOf } from '../../../core/agent-name.ts';
import { ofType } from '../../../core/events.ts';
import { flatten, uiNodeSchema } from '../../../core/ui.ts';
import { hasDesktop } from '../../recorder/surfaces/desktop/rig.ts';
import { hasAdb } from '../../recorder/surfaces/virtual-phone/rig.ts';
import { expectAccessible, textOf, useBrowser } from '../app-page.ts';
import { emptyLab } from '../../server/work/empty-lab.ts';
import { button, coloursInMirror, handLayer, region } from './journey.ts';

const open = useBrowser();

type Lab = Awaited<ReturnType<typeof emptyLab>>;

async function beginByHand({ recordLink }: Lab, task: string) {
  const page = await open(recordLink(task));
  await page.getByRole('radio', { name: /By hand/ }).check();
  await button(page, 'Start recording').click();
  await handLayer(page).waitFor();
  return page;
}

/** Clicks the mirror where the run's own tree has an element, as a person does who sees it there. */
async function clickOn(page: Page, { workspace: { lab } }: Lab, name: string) {
  const find = () => {
    const { tree, viewport } = ofType(lab.events(lab.runIds()[0]!), 'snapshot').at(-1)!;
    const nodes = flatten(uiNodeSchema.parse(JSON.parse(lab.blobs.get(tree!)!.toString())));
    return { viewport, box: nodes.find((node) => node.name === name && node.role !== 'text')?.box };
  };
  await expect.poll(() => find().box).toBeDefined();
  const { viewport, box } = find();
  const shown = (await handLayer(page).boundingBox())!;
  const scale = shown.width / viewport.width;
  await page.mouse.click(shown.x + (box!.x + box!.width / 2) * scale, shown.y + (box!.y + box!.height / 2) * scale);
}

/** Has the oracle judge it, and sends its inputs again. Resolves to the run's actions, in words. */
async function finishAndReplay(page: Page, { call, catalog }: Lab) {
  await button(page, 'Finish and judge').click();
  await textOf(region(page, 'Result')).toContain('Record again');
  const run = catalog.findRun('last');
  expect(run.checks.filter(({ ok }) => !ok)).toEqual([]);
  expect(run).toMatchObject({ outcome: 'passed', mode: 'actions', agent: null, findings: [] });
  const { campaign } = await call('startReplay', { run: run.id, count: '1' });
  await expect.poll(() => catalog.campaign(campaign.id)!.running).toBe(false);
  expect(catalog.campaign(campaign.id)).toMatchObject({ mode: 'actions', passed: 1, reproduced: 1 });
  expect([run, ...catalog.campaign(campaign.id)!.runs].map(driverOf)).toEqual(['(by hand)', '(recorded inputs)']);
  return run.actions.map(describeAction);
}

test('a browser is driven by hand, through a reload of the app, a list and a dialog', async () => {
  const lab = await emptyLab();
  const task = lab.workspace.task(
    `<body style="height: 3000px; background: linear-gradient(#cde, #fff 600px)"><input aria-label="Name">
     <select aria-label="Size" onchange="window.size = this.value"><option>Small<option value="l">Large</select>
     <button onclick="window.order = confirm('Sure?') && document.querySelector('input').value + ':' + size">Order</button>`,
    { oracle: [{ js: 'order === "Zoë 日本:l"' }, { js: 'scrollY > 0' }] },
  );
  const page = await beginByHand(lab, task);
  await clickOn(page, lab, 'Name');
  await page.keyboard.type('x');
  await page.keyboard.press('Control+a');
  await page.keyboard.type('Zoë 日本');
  await textOf(region(page, 'Steps')).toContain('日本');

  await page.reload();
  await textOf(region(page, 'Steps')).toContain('日本');
  await expect.poll(() => coloursInMirror(page)).toBeGreaterThan(10);
  await clickOn(page, lab, 'Size');
  await button(page, 'Large').click();
  await clickOn(page, lab, 'Order');
  await textOf(page.getByRole('form', { name: "The page's confirm" })).toContain('Sure?');
  await expectAccessible(page);
  await button(page, 'OK').click();
  await handLayer(page).hover();
  await page.mouse.wheel(0, 300);
  await textOf(region(page, 'Steps')).toContain('scroll');
  expect(await finishAndReplay(page, lab)).toEqual(
    expect.arrayContaining([
      `type "Zoë 日本" into textbox 'Name'`,
      `select "Large" in combobox 'Size'`,
      'accept-dialog',
    ]),
  );
});

test.skipIf(!hasDesktop)('a desktop is driven by hand', async () => {
  const lab = await emptyLab();
  const task = {
    surface: 'desktop',
    instruction: 'Write.',
    files: { 'note.txt': '' },
    start: { command: 'mousepad note.txt' },
  };
  const oracle = [{ file: 'note.txt', equals: 'Hi: é\n' }];
  const page = await beginByHand(lab, lab.workspace.write('note.json', JSON.stringify({ ...task, oracle })));
  await handLayer(page).click();
  await page.keyboard.type('Hi: é\n');
  await page.keyboard.press('Control+s');
  await textOf(region(page, 'Steps')).toContain('Control+s');
  await expect.poll(() => coloursInMirror(page)).toBeGreaterThan(10);
  expect((await finishAndReplay(page, lab)).join('\n')).toMatch(
    /^click.*\ntype "Hi: é".*\nkey Enter.*\nkey Control\+s/,
  );
});

test.skipIf(!hasAdb)('a phone is driven by hand, with Back and Home', async () => {
  const lab = await emptyLab();
  const task = lab.workspace.task(
    '<meta name="viewport" content="width=device-width"><input aria-label="Name" oninput="localStorage.name = this.value">',
    {
      surface: 'mobile',
      oracle: [{ js: 'localStorage.name === "a\'é"' }, { url: 'launcher' }],
    },
  );
  const page = await beginByHand(lab, task);
  await clickOn(page, lab, 'Name');
  await page.keyboard.type("a'é");
  await textOf(region(page, 'Steps')).toContain('é');
  await expect.poll(() => coloursInMirror(page)).toBeGreaterThan(10);
  await button(page, 'Back').click();
  await button(page, 'Home').click();
  expect(await finishAndReplay(page, lab)).toEqual([
    "click textbox 'Name'",
    `type "a'é" into textbox 'Name'`,
    expect.stringMatching(/^key GoBack/),
    expect.stringMatching(/^key GoHome/),
  ]);
});
