import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import type { Prompt } from '../../core/model.ts';
import type { UiNode } from '../../core/ui.ts';
import { VIDEO_FILE } from '../../recorder/store/lab.ts';
import { rediagnose, scriptedSteps } from '../server/scripted-runs.ts';
import { judged, servedLab, storeRun } from '../server/stored-runs.ts';
import { currentStep, textOf, useBrowser } from './app-page.ts';

const open = useBrowser();

test('an invalid run with nothing recorded says why', async () => {
  const { lab, url } = await servedLab();
  const id = storeRun(lab, 'greet', [{ type: 'lab.fault', message: 'The start page did not load.' }]);
  const page = await open(`${url}#/runs/${id}/steps/3`);
  const main = page.getByRole('main');
  await textOf(main).toMatch(/Invalid.*The start page did not load.*not the agent/s);
  await textOf(main).toContain('No model call, tool call or action was recorded.');
  await page.getByRole('tab', { name: 'Oracle' }).click();
  await textOf(page.getByRole('tabpanel')).toContain('ended before it could be judged');
});

test('a run with no DOM and no video shows its UI trees, and a replay its divergences and mappings', async () => {
  const { lab, url } = await servedLab();
  const viewport = { width: 400, height: 800 };
  const save = { role: 'button', name: 'Save', box: { x: 20, y: 700, width: 360, height: 60 } };
  const screen = (t: number, ...children: UiNode[]) => {
    const tree = lab.blobs.put(
      JSON.stringify({ role: 'window', name: 'Notes', box: { x: 0, y: 0, ...viewport }, children }),
    );
    return { type: 'snapshot', t, location: 'notes', title: 'Notes', viewport, tree } as const;
  };
  const id = storeRun(lab, 'note', [
    screen(0, save),
    { type: 'input', t: 100, via: 'device', input: { kind: 'pointer', phase: 'down', x: 200, y: 730, touch: true } },
    { type: 'hit', t: 100, input: 2, target: save },
    screen(200, { ...save, role: 'text', name: 'Saved' }),
    { type: 'replay.divergence', step: 1, what: 'screen', message: 'It reached another element.' },
    { type: 'replay.mapping', step: 1, from: '0-12', to: '0-31', element: "button 'Save'" },
    { type: 'capture.missing', what: 'video', reason: 'ffmpeg was not found' },
  ]);
  const page = await open(`${url}#/runs/${id}`);
  const picture = page.getByRole('region', { name: 'Screen', exact: true });
  await picture.getByRole('img', { name: "Hit: button 'Save'" }).waitFor();
  await textOf(currentStep(page)).toContain("click button 'Save'");
  await textOf(page.getByRole('tabpanel')).toMatch(/Diverged\. It reached another element.*0-12.*0-31/s);
  await page.keyboard.press('a');
  await textOf(picture).toContain('Saved');
  await page.keyboard.press('5');
  await textOf(page.getByRole('tree')).toMatch(/removed\s+button\s+Save\s.*added\s+text\s+Saved/s);
  await page.keyboard.press('v');
  await textOf(picture).toMatch(/no video.*ffmpeg was not found/s);
  expect(await page.getByRole('main').innerText()).toContain('Interrupted');
});

test('a damaged video and a lost DOM are each said to be so', async () => {
  const { lab, url } = await servedLab();
  const viewport = { width: 800, height: 600 };
  const id = storeRun(lab, 'greet', [
    { type: 'video', file: VIDEO_FILE, ...viewport },
    { type: 'dom', window: 'w1', document: 'd1', blob: '0'.repeat(64) },
    { type: 'snapshot', location: 'about:blank', title: '', viewport, document: 'd1' },
    ...judged(true),
  ]);
  fs.writeFileSync(path.join(lab.runsFolder, id, VIDEO_FILE), 'not a video');
  const page = await open(`${url}#/runs/${id}`);
  const screen = page.getByRole('region', { name: 'Screen', exact: true });
  await textOf(screen).toContain('The video cannot be played');
  await page.keyboard.press('a');
  await textOf(screen).toMatch(/cannot be rebuilt.*missing from the lab/s);
});

test("a prompt shows its stored images and fetches no linked one, and a provider's error is the step", async () => {
  const { lab, url } = await servedLab();
  const page = await open(url);
  const blob = lab.blobs.put(await page.screenshot({ clip: { x: 0, y: 0, width: 30, height: 20 } }));
  const linked = url.replace('127.0.0.1', 'localhost');
  const prompt: Prompt = {
    tools: [],
    messages: [
      {
        role: 'user',
        parts: [
          { type: 'image', blob },
          { type: 'image', url: linked },
        ],
      },
    ],
  };
  const request = { dialect: 'openai-chat', method: 'POST', path: '/', stream: false, bytes: 1 };
  const id = storeRun(lab, 'greet', [
    { type: 'model.request', ...request, prompt: lab.blobs.put(JSON.stringify(prompt)) },
    { type: 'model.response', request: 1, source: 'upstream', status: 429, headers: {}, error: '<b>Slow down</b>' },
  ]);
  await page.goto(`${url}#/runs/${id}`);
  const panel = page.getByRole('tabpanel');
  await textOf(panel).toContain('HTTP 429\n<b>Slow down</b>');
  await page.keyboard.press('2');
  await textOf(panel).toContain(`not fetched: ${linked}`);
  await expect.poll(() => panel.getByRole('img').evaluate((image: HTMLImageElement) => image.naturalWidth)).toBe(30);
});

test('a long run draws only the steps in view, and a late step has its own prompt and target', async () => {
  const { lab, url } = await servedLab();
  const id = storeRun(lab, 'browse', [...scriptedSteps(lab, 120, { history: false }), ...judged(false)]);
  const page = await open(`${url}#/runs/${id}/steps/101`);
  await textOf(currentStep(page)).toMatch(/^101\s/);
  await page.getByRole('img', { name: "Meant: link 'Order 101.1'" }).waitFor();
  await textOf(page.getByRole('region', { name: 'What the agent saw' })).toMatch(/"Order 101.1"\s+meant/);
  expect(await page.getByRole('listbox', { name: 'Steps' }).getByRole('option').count()).toBeLessThan(40);
  await textOf(page.getByRole('region', { name: 'Findings' })).toContain('Unexplained');

  for (const key of ['+', '+', '+', '+', 'Home']) await page.keyboard.press(key);
  await textOf(page.locator('[data-lane=screen]')).toMatch(/^click link 'Order 1.1'/);
  await textOf(page.locator('[data-lane=agent]')).toMatch(/^click \{"index":1\}/);

  rediagnose(lab, id, ['progress-check-failure']);
  await textOf(page.getByRole('region', { name: 'Findings' })).toContain('Progress Check Failure');
});
