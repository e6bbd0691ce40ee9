import { type BrowserContext } from '@playwright/test';

/** One line for each tab. */
export async function titles(context: BrowserContext): Promise<string> {
  return (await Promise.all(context.pages().map((page) => page.title()))).join('\n');
}
