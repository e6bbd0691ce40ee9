import fs from 'node:fs';
import path from 'node:path';
import type { Page } from 'playwright';
import { afterAll, beforeAll, expect, test } from 'vitest';
import type { NewEvent } from '../../core/events.ts';
import type { Run } from '../../core/run.ts';
import { VIDEO_FILE } from '../../recorder/store/lab.ts';
import { startServer, type AppServer } from '../../server/server.ts';
import { rediagnose, scriptedSteps } from '../server/scripted-runs.ts';
import { judged, servedLab, storeCampaign, storeRun } from '../server/stored-runs.ts';
import { Workspace } from '../support/workspace.ts';
import { coloursAt, recordedPage, textOf, useBrowser } from './app-page.ts';
import { serveGallery } from './gallery/site.ts';

const open = useBrowser();
const workspace = new Workspace();
let gallery: Awaited<ReturnType<typeof serveGallery>>;
let server: AppServer;
let run: Run;

// The agent pauses after each action, as it would for a model's turn, so that each state is in the video.
const AGENT = `
  const done = async (action) => (await action, await page.waitForTimeout(700));
  await done(page.waitForLoadState('networkidle'));
  await done(page.getByRole('button', { name: 'Paint' }).click());
  await page.frameLocator('#other-frame').locator('img').waitFor();
  await done(page.getByRole('button', { name: 'Add' }).click());
  await done(page.getByLabel('Name').fill('Ada'));
  await done(page.mouse.wheel(0, 500));
  console.log('\\x1b[32mAll done\\x1b[0m')`;

beforeAll(async () => {
  gallery = await serveGallery();
  const start = { url: gallery.url, viewport: { width: 800, height: 450 } };
  run = await workspace.record(workspace.task('', { start }), workspace.agent(AGENT));
  await gallery.own.close();
  gallery.other.connections = 0;
  server = await startServer({ lab: workspace.lab });
});
afterAll(async () => {
  await Promise.all([server?.close(), gallery?.other.close()]);
  workspace.remove();
});

async function openStep(step: number, key: string, id = run.id) {
  const page = await open(`${server.url}#/runs/${id}/steps/${step}`);
  await page.getByRole('listbox', { name: 'Steps' }).waitFor();
  await page.keyboard.press(key);
  return page;
}

/** The colour of the page's top band in the video. */
function bandOf(page: Page) {
  return expect.poll(() =>
    page.getByLabel('Screen video').evaluate((video: HTMLVideoElement) => {
      const canvas = new OffscreenCanvas(800, 450).getContext('2d')!;
      canvas.drawImage(video, 0, 0);
      const [red = 0, green = 0, blue = 0] = canvas.getImageData(400, 50, 1, 1).data;
      return green > 50 ? 'gone' : red > 200 ? 'red' : blue > 200 ? 'blue' : 'nothing';
    }),
  );
}

test('a snapshot has its styles and images when the site is gone', async () => {
  const page = await openStep(3, 'a');
  const recorded = await recordedPage(page);
  const colours = {
    band: '0000ff',
    plain: 'ff0000',
    remote: '00ff00',
    srcset: '0000ff',
    inline: 'ffff00',
    sheet: 'ff00ff',
    'other-sheet': '00ffff',
    imported: 'ff8000',
    shadow: '800000',
    inserted: '808000',
    restyled: '000080',
    'own-frame': '800080',
    'other-frame': '800080',
    added: '008000',
  };
  const ids = Object.keys(colours);
  const tiles = ids.map((id) => recorded.locator(`#${id}`));
  await expect
    .poll(async () => Object.fromEntries((await coloursAt(page, tiles)).map((colour, index) => [ids[index], colour])))
    .toEqual(colours);
  expect(await recorded.locator('input').inputValue()).toBe('Ada');
  await textOf(page.getByRole('main')).toContain('Shown without 1 file');
});

test('before and after are the two sides of one action', async () => {
  const page = await openStep(1, 'b');
  const status = async () => (await recordedPage(page)).locator('#status').innerText();
  await expect.poll(status).toBe('Nothing yet');
  await page.keyboard.press('a');
  await expect.poll(status).toBe('Painted </script><b>bold</b>');
  for (const key of ['j', 'j', 'j']) await page.keyboard.press(key);
  await expect
    .poll(async () => (await recordedPage(page)).locator('html').evaluate((html) => html.scrollTop))
    .toBe(500);
});

test('a recorded page runs nothing, fetches nothing and leads nowhere', async () => {
  const page = await openStep(3, 'a');
  const recorded = await recordedPage(page);
  const link = (await recorded.locator('a').boundingBox())!;
  await page.mouse.click(link.x + link.width / 2, link.y + link.height / 2);
  await page.getByRole('tab', { name: 'Console' }).click();
  await page.getByLabel('Whole run').check();
  await textOf(page.getByRole('tabpanel')).toMatch(/<img src="http:\S+\/logged.png">/);
  await page.getByRole('tab', { name: 'Output' }).click();
  await textOf(page.getByRole('tabpanel')).toMatch(/stdout\sAll done$/);

  expect(await recorded.locator('input').inputValue()).toBe('Ada');

  await page.getByRole('tab', { name: 'Tree', exact: true }).click();
  await page.getByLabel('DOM', { exact: true }).check();
  for (const [sought, shown] of [
    ['bold', 'Painted </script><b>bold</b>'],
    ['onerror', 'top.scriptRan = true'],
    ['added', `localhost:${gallery.other.port}/added-008000.svg`],
  ]) {
    await page.getByLabel('Find a node').fill(sought!);
    await textOf(page.getByRole('tree', { name: 'DOM' })).toContain(shown);
    await page.getByRole('treeitem').last().click();
  }
  await page.goto(`${server.url}#/compare/${run.id}/${run.id}/steps/3`);
  await page.getByRole('region', { name: 'Left run' }).waitFor();
  await page.keyboard.press('a');
  await expect.poll(() => page.locator('[aria-busy=false]').count()).toBe(2);

  expect(await page.evaluate(() => 'scriptRan' in window)).toBe(false);
  expect(gallery.other.connections).toBe(0);
});

test('markup in any recorded text stays text, in every view', async () => {
  const { lab, url } = await servedLab();
  const remote = `http://localhost:${gallery.other.port}/text.png`;
  const markup = `</script><script>top.scriptRan=1</script><img src=${remote} onerror=top.scriptRan=1>`;
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" onload="top.scriptRan=1"><image href="${remote}"/></svg>`;
  const image = { type: 'image', mime: 'image/svg+xml', blob: lab.blobs.put(svg) } as const;
  const events: NewEvent[] = [
    ...scriptedSteps(lab, 2, { words: markup, image }),
    { type: 'console', t: 150, level: 'error', text: markup },
    { type: 'agent.output', t: 150, stream: 'stdout', text: markup },
    ...judged(false).slice(0, 2),
    { type: 'oracle', passed: false, checks: [{ check: markup, ok: false, saw: markup, state: '' }] },
  ];
  const settings = { instruction: markup, agent: { command: [markup.replaceAll('/', '')], cwd: markup } };
  const id = storeRun(lab, markup, events, settings);
  rediagnose(lab, id, ['state-exposure-gap'], markup);
  const campaign = storeCampaign(lab, id, [events]);

  const page = await open(`${url}#/runs/${id}/steps/1`);
  const seen = page.getByRole('region', { name: 'What the agent saw' });
  await textOf(seen).toContain('This image cannot be shown');
  await seen.getByRole('tab', { name: 'Text' }).click();
  await textOf(seen).toContain(markup);
  // The Source panel shows the agent's code, and nothing recorded.
  for (const tab of await page
    .getByRole('tablist', { name: 'Details' })
    .getByRole('tab')
    .filter({ hasNotText: 'Source' })
    .all()) {
    await tab.click();
    await textOf(page.getByRole('tabpanel')).toContain(markup);
  }
  await page.getByLabel('Playhead').hover();
  const places = ['runs', 'campaigns', `campaigns/${campaign.id}`, `compare/${id}/${campaign.runs[0]}`, 'overview'];
  for (const place of places) {
    await page.goto(`${url}#/elsewhere`);
    await page.getByText('There is no such page').waitFor();
    await page.goto(`${url}#/${place}`);
    await textOf(page.getByRole('main')).toContain(markup);
    expect(await page.locator('main :is(script, img)').count(), place).toBe(0);
  }
  expect(await page.evaluate(() => 'scriptRan' in window)).toBe(false);
  expect(gallery.other.connections).toBe(0);
});

test("the stage's policy stops an address that was not swapped", async () => {
  const page = await openStep(1, 'b');
  const recorded = await recordedPage(page);
  // The page's own listeners would take the refusal for a fault.
  page.removeAllListeners('console');
  page.context().removeAllListeners('request');
  const refused = await recorded.locator('body').evaluate((body, src) => {
    const image = Object.assign(body.ownerDocument.createElement('img'), { src });
    return image.decode().then(
      () => false,
      () => true,
    );
  }, `http://localhost:${gallery.other.port}/probe-ff0000.svg`);
  expect(refused).toBe(true);
  expect(gallery.other.connections).toBe(0);
});

test('the video shows the screen as it was at each step', async () => {
  const page = await openStep(2, 'v');
  await bandOf(page).toBe('blue');
  await page.keyboard.press('k');
  await bandOf(page).toBe('red');
  await page.keyboard.press('Space');
  await bandOf(page).toBe('gone');
});

test('a video that was cut short plays up to the cut', async () => {
  const folder = path.join(workspace.lab.runsFolder, 'cut');
  fs.cpSync(path.dirname(run.video!), folder, { recursive: true });
  workspace.lab.saveManifest({ ...workspace.lab.manifest(run.id)!, id: 'cut' });
  const whole = fs.readFileSync(run.video!);
  // In the middle of the last fragment's pictures.
  fs.truncateSync(path.join(folder, VIDEO_FILE), whole.lastIndexOf('mdat') + 12);

  const page = await openStep(1, 'v', 'cut');
  await bandOf(page).toBe('red');
  await page.getByLabel('Playhead').press('End');
  await bandOf(page).toMatch(/blue|gone/);
  await page.keyboard.press('k');
  await bandOf(page).toBe('blue');
});
