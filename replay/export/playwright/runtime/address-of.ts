import { type Page } from '@playwright/test';

/** As it is, and on a second line decoded, where that differs. */
export function addressOf(page: Page): string {
  try {
    return [...new Set([page.url(), decodeURI(page.url())])].join('\n');
  } catch {
    return page.url();
  }
}
