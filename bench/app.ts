// How quick the app is on a large lab, in Chromium. docs/viewing.md says what the figures mean.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { Command } from 'commander';
import { chromium, type BrowserContext, type Page } from 'playwright';
import { say, table } from '../cli/print/terminal.ts';
import { findChromium } from '../recorder/programs.ts';
import { Lab } from '../recorder/store/lab.ts';
import { startServer } from '../server/server.ts';
import { STEP_MS } from '../test/server/scripted-runs.ts';
import { LONG_RUN, RUNS, STEPS, storeLongRun, storeShortRuns, taskName } from './app/large-lab.ts';
import { median, timeInput, timeLoad, type Shown } from './app/timing.ts';

const LAUNCHES = 5;
const TRIES = 15;
/** Between inputs, as a person reads. */
const READING_MS = 400;
const ALL = `${RUNS.toLocaleString('en')} runs`;
const LISTED: Shown = { '[role=status]': ALL, '[role=cell]': 'every-order' };

const options = new Command('node bench/run.js app')
  .option('--dir <folder>', 'keep the made-up lab in this folder, and use it again (default: a temporary one)')
  .parse()
  .opts<{ dir?: string }>();

const figures: { name: string; times: number[]; limit?: number }[] = [];

async function repeat(count: number, time: (index: number) => Promise<number>): Promise<number[]> {
  const times: number[] = [];
  for (let index = 0; index < count; index++) {
    await pause(READING_MS);
    times.push(await time(index));
  }
  return times;
}

/** Each has a new server, which has read nothing yet. Only the browser's storage is kept. */
async function launch<T>(lab: Lab, browser: BrowserContext, use: (page: Page, url: string) => Promise<T>): Promise<T> {
  const server = await startServer({ lab });
  const page = await browser.newPage();
  try {
    return await use(page, server.url);
  } finally {
    await page.close();
    await server.close();
  }
}

/** A read waits for the write before it, which is all or nothing. */
function isStored(page: Page, lab: Lab): Promise<boolean> {
  return page.evaluate(
    (name) =>
      new Promise<boolean>((resolve) => {
        const opening = indexedDB.open(name);
        opening.onsuccess = () => {
          const counting = opening.result.transaction('runPages').objectStore('runPages').count();
          counting.onsuccess = () => resolve(counting.result > 0);
        };
      }),
    `failure-lab:${lab.folder}`,
  );
}

async function timeFilters(page: Page, url: string): Promise<void> {
  const indexed = page.waitForResponse('**/libraryChanges', { timeout: 0 });
  await page.goto(`${url}#/runs`);
  await (await indexed).finished();
  const search = page.getByRole('searchbox');
  const byText = await repeat(TRIES, (index) => {
    const task = taskName(index * 6 + 1);
    return timeInput(page, () => search.fill(task), { '[role=status]': `of ${ALL}`, '[aria-rowindex="2"]': task });
  });
  await search.fill('');
  const menu = page.getByRole('combobox', { name: 'Outcome' });
  const byMenu = await repeat(TRIES, (index) => {
    const label = index % 2 ? 'Passed' : 'Failed';
    return timeInput(page, () => menu.selectOption({ label }), { '[aria-rowindex="2"]': label });
  });
  figures.push({ name: 'Filter them by text', times: byText, limit: 100 });
  figures.push({ name: 'Filter them by outcome', times: byMenu, limit: 100 });
}

async function timeSteps(page: Page, url: string): Promise<void> {
  const shown = (step: number): Shown => ({
    '[role=option][aria-selected=true]': `Order ${step}.1`,
    '[aria-label="What the agent saw"]': `Order ${step}.1`,
    '[aria-label="Agent track"]': `Opening Order ${step}.1`,
    '[aria-label="Screen track"]': `Order ${step}.1`,
    '[aria-label=Screen] [role=img]': `Hit: link 'Order ${step}.1'`,
  });
  const first = STEPS - TRIES * 2;
  const indexed = page.waitForResponse('**/libraryChanges', { timeout: 0 });
  const opened = await timeLoad(page, `${url}#/runs/${LONG_RUN}/steps/${first}`, shown(first));
  await (await indexed).finished();
  await page.getByRole('img', { name: /^Meant/ }).waitFor({ timeout: 0 });
  const video = page.getByLabel('Screen video');
  await video.evaluate((element) => {
    const times: number[] = [];
    let sought = 0;
    for (const name of ['keydown', 'input']) addEventListener(name, (event) => (sought = event.timeStamp), true);
    element.addEventListener('seeked', () => sought && times.push(performance.now() - sought));
    Object.assign(element, { times });
  });
  const next = await repeat(TRIES, (index) =>
    timeInput(page, () => page.keyboard.press('j'), shown(first + index + 1)),
  );
  const far = await repeat(TRIES, (index) => {
    const step = 1 + ((30 + index * 467) % STEPS);
    return timeInput(page, () => page.getByLabel('Playhead').fill(String(step * STEP_MS + 70)), shown(step));
  });
  await pause(READING_MS);
  figures.push(
    { name: `Show the next step of ${STEPS.toLocaleString('en')}`, times: next, limit: 100 },
    { name: 'Show a step far from the last', times: far, limit: 100 },
    { name: "Seek that step's video frame", times: await video.evaluate((element) => Reflect.get(element, 'times')) },
    { name: 'Open the long run at a launch', times: [opened] },
  );
}

const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'faillab-bench-'));
try {
  const lab = new Lab(path.resolve(options.dir ?? path.join(scratch, 'lab')));
  if (lab.runIds().length === 0) {
    say(`Making ${ALL}, one of ${STEPS} steps…`);
    storeShortRuns(lab, RUNS - 1);
    await storeLongRun(lab);
  } else if (!lab.manifest(LONG_RUN)?.result) throw new Error(`${lab.folder} has other runs. Give an empty folder.`);

  const browser = await chromium.launchPersistentContext(path.join(scratch, 'profile'), {
    executablePath: await findChromium(),
    viewport: { width: 1400, height: 900 },
  });
  try {
    const cold = await launch(lab, browser, async (page, url) => {
      const time = await timeLoad(page, url, LISTED);
      while (!(await isStored(page, lab))) await pause(READING_MS);
      return time;
    });
    const warm = await repeat(LAUNCHES, () => launch(lab, browser, (page, url) => timeLoad(page, url, LISTED)));
    figures.push({ name: `List ${ALL} at a launch, once indexed`, times: warm, limit: 1000 });
    figures.push({ name: 'List them at the first launch', times: [cold] });
    await launch(lab, browser, timeFilters);
    await launch(lab, browser, timeSteps);
  } finally {
    await browser.close();
  }
} finally {
  fs.rmSync(scratch, { recursive: true, force: true });
}

const ms = (time: number): string => `${Math.round(time)} ms`;
const misses = ({ times, limit = Infinity }: (typeof figures)[number]): boolean => median(times) >= limit;
const rows = figures.map((figure) => {
  const { name, times, limit } = figure;
  const verdict = limit ? `${misses(figure) ? 'MISSED' : 'met'}: under ${ms(limit)}` : '';
  return [name, String(times.length), ms(median(times)), ms(Math.max(...times)), verdict];
});
console.log(table([['WHAT', 'TRIES', 'MEDIAN', 'SLOWEST', 'TARGET'], ...rows]).join('\n'));
console.log(`\n${os.cpus().length} × ${os.cpus()[0]?.model}, load ${os.loadavg()[0]?.toFixed(1)}`);
if (figures.some(misses)) process.exitCode = 1;
