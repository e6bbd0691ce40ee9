import { chromium, type Browser, type BrowserContextOptions, type Locator, type Page } from 'playwright';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { findChromium } from '../../recorder/programs.ts';

/** One Chromium for the file. A test fails if its page throws, breaks the content policy or asks another origin. */
export function useBrowser() {
  let browser: Browser;
  beforeAll(async () => {
    browser = await chromium.launch({ executablePath: await findChromium() });
  });
  afterAll(() => browser?.close());

  return async (url: string, options: BrowserContextOptions = {}) => {
    const context = await browser.newContext({ viewport: { width: 1400, height: 900 }, ...options });
    context.setDefaultTimeout(60_000);
    const page = await context.newPage();
    const faults: string[] = [];
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('console', (message) => /Content Security Policy/.test(message.text()) && faults.push(message.text()));
    context.on(
      'request',
      (request) => new URL(request.url()).origin === new URL(url).origin || faults.push(request.url()),
    );
    onTestFinished(async () => {
      await context.close();
      expect(faults).toEqual([]);
    });
    await page.goto(url);
    return page;
  };
}

export function textOf(locator: Locator) {
  return expect.poll(() => locator.innerText());
}

export function currentStep(page: Page) {
  return page.getByRole('listbox', { name: 'Steps' }).getByRole('option', { selected: true });
}

/** The rows of a table, less its heading. */
export function rowsOf(page: Page, name: string) {
  return page
    .getByRole('table', { name })
    .getByRole('row')
    .filter({ has: page.getByRole('cell') });
}

/** The rebuilt page of the snapshot that is on show. */
export async function recordedPage(page: Page) {
  await page.locator('[aria-busy=false]').waitFor({ state: 'attached' });
  return page.getByTitle('Recorded page').contentFrame().locator('iframe').contentFrame();
}

/** The colour on the screen at the middle of each element, as `rrggbb`. */
export async function coloursAt(page: Page, elements: Locator[]) {
  const boxes = await Promise.all(elements.map((element) => element.boundingBox()));
  const points = boxes.map((box) => [box!.x + box!.width / 2, box!.y + box!.height / 2] as const);
  return page.evaluate(
    async ([png, points]) => {
      const picture = await createImageBitmap(new Blob([Uint8Array.from(atob(png), (c) => c.charCodeAt(0))]));
      const canvas = new OffscreenCanvas(picture.width, picture.height).getContext('2d')!;
      canvas.drawImage(picture, 0, 0);
      const hex = (byte: number) => byte.toString(16).padStart(2, '0');
      return points.map(([x, y]) => [...canvas.getImageData(x, y, 1, 1).data].slice(0, 3).map(hex).join(''));
    },
    [(await page.screenshot()).toString('base64'), points] as const,
  );
}
