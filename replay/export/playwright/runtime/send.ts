import { type CDPSession, type Page } from '@playwright/test';

const sessions = new WeakMap<Page, CDPSession>();

/** An input exactly as the agent sent it, where Playwright's own would differ. */
export async function send(page: Page, method: Parameters<CDPSession['send']>[0], params: object): Promise<void> {
  const session = sessions.get(page) ?? (await page.context().newCDPSession(page));
  sessions.set(page, session);
  await session.send(method, params);
}
