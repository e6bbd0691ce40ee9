import type { Locator, Page } from 'playwright';
import { expect } from 'vitest';
import { expectAccessible, textOf } from '../app-page.ts';

export const button = (within: Page | Locator, name: string | RegExp) =>
  within.getByRole('button', { name, exact: true });
export const field = (within: Page | Locator, name: string) => within.getByLabel(name, { exact: true });
export const region = (page: Page, name: string) => page.getByRole('region', { name, exact: true });

/** How many colours the mirror's picture has, up to a few: one for a blank screen. */
export function coloursInMirror(page: Page) {
  return region(page, 'Mirror')
    .locator('canvas')
    .evaluate((canvas: HTMLCanvasElement) => {
      const { data } = canvas.getContext('2d')!.getImageData(0, 0, canvas.width, canvas.height);
      return new Set(new Uint32Array(data.buffer).filter((_, index) => index % 97 === 0)).size;
    });
}

/** From a recording of the demo's task that has just started, by way of a replay, to its finding. */
export async function watchReplayAndRead(page: Page) {
  await expect.poll(() => coloursInMirror(page)).toBeGreaterThan(10);
  await textOf(region(page, 'Steps')).toContain('type "hello"');
  await textOf(region(page, 'Result')).toMatch(/Failed\s+silent\s+Target Grounding Error/);
  await expectAccessible(page);

  await button(page, 'Replay options').click();
  const options = page.getByRole('dialog');
  await textOf(options).toContain('No provider is called');
  await field(options, 'Count').fill('1');
  await expectAccessible(page);
  await button(options, 'Start ×1').click();
  await textOf(page.getByRole('main')).toMatch(/1 of 1\s+reproduced/);

  await page.getByRole('link', { name: /Source run/ }).click();
  await textOf(region(page, 'Findings')).toMatch(/Target Grounding Error.*Send/s);
}

/** What takes a person's input, once the screen is ready for it. */
export const handLayer = (page: Page) => page.getByRole('textbox', { name: 'Drive the screen' });
