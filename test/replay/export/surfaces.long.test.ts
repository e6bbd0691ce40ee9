import { spawnSync } from 'node:child_process';
import { chromium } from 'playwright';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import type { Run } from '../../../core/run.ts';
import { contains, type Box } from '../../../core/ui.ts';
import { findChromium, findFfmpeg } from '../../../recorder/programs.ts';
import { layoutOf } from '../../../replay/export/clip/layout.ts';
import { momentOf } from '../../../replay/export/moment.ts';
import { textOf } from '../../renderer/app-page.ts';
import { Workspace } from '../../support/workspace.ts';
import { exported } from './exported.ts';
import { FIREFOX, openInFirefox } from './firefox.ts';
import { expectVideoToPlay, openFile } from './offline-page.ts';

/** One frame for each second, as RGB. */
function framesOf(file: string, { width, height }: { width: number; height: number }) {
  const args = ['-i', file, '-vf', 'fps=1', '-f', 'rawvideo', '-pix_fmt', 'rgb24', '-'];
  const { stdout } = spawnSync(findFfmpeg()!, args, { maxBuffer: 1 << 28 });
  const bytes = width * height * 3;
  expect(stdout.length % bytes).toBe(0);
  return Array.from({ length: stdout.length / bytes }, (_, at) => stdout.subarray(at * bytes, (at + 1) * bytes));
}

describe.each(['web-wrapped-link', 'desktop-own-overlay', 'mobile-shrunk-screenshot'])('%s', (name) => {
  const workspace = new Workspace();
  let run: Run;
  beforeAll(async () => {
    [run] = (await workspace.json(['library', name, '--run'])).runs;
    expect(run.primary).toBe('target-grounding-error');
  });
  afterAll(() => workspace.remove());

  test.each([true, false])('the clip marks what was meant and what was hit (pixels: %s)', async (pixels) => {
    const clip = await exported(workspace, run.id, 'a.mp4', { pixels });
    const { action, reading } = momentOf(workspace.lab, run);
    const { viewport } = action!.before!;
    const video = workspace.events(run, 'video')[0]!;
    const { frame, picture, caption } = layoutOf(pixels ? video : viewport);
    const frames = framesOf(clip.file, frame);
    expect(frames.length).toBeGreaterThan(10);
    expect(frames.length).toBeLessThan(20);
    const scale = picture.width / viewport.width;
    const placed = ({ x, y, width, height }: Box): Box => ({
      ...{ x: picture.x + x * scale - 4, y: picture.y + y * scale - 4 },
      ...{ width: width * scale + 8, height: height * scale + 8 },
    });
    const has = (rgb: Buffer, box: Box, colour: number[]) => {
      let count = 0;
      for (let at = 0; at < rgb.length; at += 3) {
        const near =
          Math.abs(rgb[at]! - colour[0]!) + Math.abs(rgb[at + 1]! - colour[1]!) + Math.abs(rgb[at + 2]! - colour[2]!) <
          70;
        if (near && contains(box, { x: (at / 3) % frame.width, y: Math.floor(at / 3 / frame.width) })) count++;
      }
      return count > 15;
    };
    const { target, point } = reading!.intents.find((intent) => intent.target ?? intent.point)!;
    const round = ({ x, y }: { x: number; y: number }): Box => ({ x: x - 25, y: y - 25, width: 50, height: 50 });
    const [meant, hit] = [placed(target?.box ?? round(point!)), placed(round(action!.point!))];
    const marked = frames.map(
      (rgb) => has(rgb, meant, [10, 125, 85]) && has(rgb, hit, [240, 36, 95]) && has(rgb, caption, [255, 139, 130]),
    );
    expect([marked[0], marked.filter(Boolean).length >= 4, marked.at(-1)]).toEqual([false, true, false]);
  });

  test('the issue has its finding, and the page plays it', async () => {
    expect((await exported(workspace, run.id, 'a.md')).text()).toMatch(/Target Grounding Error[^]*goes wrong here/);
    const browser = await chromium.launch({ executablePath: await findChromium() });
    onTestFinished(() => browser.close());
    const page = await openFile(browser, (await exported(workspace, run.id, 'a.html')).file);
    await textOf(page.getByRole('region', { name: 'Findings' })).toContain(run.findings[0]!.message);
    await expectVideoToPlay(page);
  });

  if (!name.startsWith('web')) return;
  test.skipIf(!FIREFOX)('the page plays in Firefox, and takes a label', async () => {
    const page = await openInFirefox((await exported(workspace, run.id, 'a.html')).file);
    const seen = (expression: string) => expect.poll(() => page.evaluate(expression));
    await seen('document.body.innerText').toContain(run.findings[0]!.message);
    const video = 'document.querySelector("[aria-label=\'Screen video\']")';
    await seen(`${video}?.readyState > 1`).toBe(true);
    const before = await page.evaluate(`${video}.currentTime`);
    await page.type(' ');
    await seen(`${video}.currentTime`).not.toBe(before);
    await page.type('b');
    await seen('Boolean(document.querySelector("[aria-busy=false]"))').toBe(true);
    await page.type('l');
    await seen('document.activeElement.localName').toBe('input');
    await page.type('Reader\n');
    await seen('Boolean(document.querySelector("[aria-label=Patterns]"))').toBe(true);
    await page.type('e\n');
    await seen('document.body.innerText').toContain('Download your labels');
    expect(page.faults).toEqual([]);
  });
});
