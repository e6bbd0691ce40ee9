import { type Page } from '@playwright/test';
import { diverged } from './diverged.ts';

/** Waits for a page that the recording came to at this point. */
export async function reach(page: Page, pathname: string, waitUntil: 'commit' | 'load' = 'load'): Promise<void> {
  await page
    .waitForURL((url) => url.pathname === pathname, { waitUntil, timeout: 10_000 })
    .catch(() => diverged(`The recording came to ${pathname}, and this is at ${page.url()}.`));
}
