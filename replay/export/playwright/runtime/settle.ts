import { type BrowserContext } from '@playwright/test';
import { setTimeout as pause } from 'node:timers/promises';

/** Waits until no tab has changed for `quietMs`, or for 5 seconds more where one never rests. */
export async function settle(context: BrowserContext, quietMs: number): Promise<void> {
  const deadline = Date.now() + quietMs + 5000;
  let [shown, since] = ['', Date.now()];
  do {
    await pause(100);
    const frames = context.pages().flatMap((page) => page.frames());
    const now = (await Promise.all(frames.map((frame) => frame.content().catch(() => Date.now())))).join();
    if (now !== shown) [shown, since] = [now, Date.now()];
  } while (Date.now() < Math.min(since + quietMs, deadline));
}
