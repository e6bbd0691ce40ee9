import { pathToFileURL } from 'node:url';
import type { Browser, Page } from 'playwright';
import { expect, onTestFinished } from 'vitest';

/** Opens a file. The test fails if the page throws, or asks for anything that it does not hold. */
export async function openFile(browser: Browser, file: string) {
  const context = await browser.newContext({ viewport: { width: 1400, height: 900 } });
  context.setDefaultTimeout(60_000);
  const page = await context.newPage();
  const { href } = pathToFileURL(file);
  const faults: string[] = [];
  page.on('pageerror', (error) => faults.push(error.message));
  context.on('request', (request) => {
    if (!/^(blob|data|about):/.test(request.url()) && !request.url().startsWith(href)) faults.push(request.url());
  });
  onTestFinished(async () => {
    await context.close();
    expect(faults).toEqual([]);
  });
  await page.goto(href);
  return page;
}

export async function expectVideoToPlay(page: Page) {
  const video = page.getByLabel('Screen video');
  await expect.poll(() => video.evaluate((element: HTMLVideoElement) => element.readyState)).toBeGreaterThan(1);
  const time = () => video.evaluate((element: HTMLVideoElement) => element.currentTime);
  const before = await time();
  await page.keyboard.press('Space');
  await expect.poll(time).not.toBe(before);
}
