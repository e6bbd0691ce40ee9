import { AxeBuilder } from '@axe-core/playwright';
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

/** No serious or critical axe violation in what the page shows now, light or dark. Recorded pages are left out. */
export async function expectAccessible(page: Page) {
  for (const colorScheme of ['dark', 'light'] as const) {
    await page.emulateMedia({ colorScheme });
    await page.locator(`html[data-theme=${colorScheme}]`).waitFor({ state: 'attached' });
    // The legacy mode opens no second page, which Electron cannot do.
    const { violations } = await new AxeBuilder({ page }).setLegacyMode().options({ iframes: false }).analyze();
    const serious = violations
      .filter(({ impact }) => impact === 'serious' || impact === 'critical')
      .flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html}\n${failureSummary}`));
    expect(serious, `in the ${colorScheme} theme`).toEqual([]);
  }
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
