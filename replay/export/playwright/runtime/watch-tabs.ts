import { expect, type BrowserContext, type Page } from '@playwright/test';

/** Gives tabs by the order in which they opened, from 1, once they have. */
export function watchTabs(context: BrowserContext): (number: number) => Promise<Page> {
  const tabs = context.pages();
  context.on('page', (page) => tabs.push(page));
  return async (number) => {
    const options = { message: `tab ${number} opens`, timeout: 10_000, intervals: [20] };
    await expect.poll(() => tabs.length, options).toBeGreaterThanOrEqual(number);
    return tabs[number - 1] as Page;
  };
}
