// Times are taken inside the page, and end when the frame that holds the result has been drawn.
import type { Page } from 'playwright';

/** Each selector must match an element whose text, or else whose label, holds the words. */
export type Shown = Record<string, string>;

interface Timed {
  timed: Promise<number>;
}

function startTimer({ shown, fromInput }: { shown: Shown; fromInput: boolean }): void {
  if (window !== top) return;
  let start = 0;
  for (const name of fromInput ? ['keydown', 'input'] : [])
    addEventListener(name, (event) => (start ||= event.timeStamp), { capture: true, once: true });
  const holds = ([selector, words]: [string, string]): boolean =>
    [...document.querySelectorAll(selector)].some((each) => `${each.textContent} ${each.ariaLabel}`.includes(words));
  (window as unknown as Timed).timed = new Promise((resolve) => {
    const observer = new MutationObserver(() => {
      if (!Object.entries(shown).every(holds)) return;
      observer.disconnect();
      requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - start)));
    });
    observer.observe(document, { subtree: true, childList: true, characterData: true, attributes: true });
  });
}

function result(page: Page): Promise<number> {
  return page.evaluate(() => {
    const late = new Promise<never>((_, reject) => setTimeout(() => reject(new Error('It was never shown.')), 120_000));
    return Promise.race([(window as unknown as Timed).timed, late]);
  });
}

/** From the start of a new page's navigation. */
export async function timeLoad(page: Page, url: string, shown: Shown): Promise<number> {
  await page.addInitScript(startTimer, { shown, fromInput: false });
  await page.goto(url, { waitUntil: 'commit' });
  return result(page);
}

/** From the first key or change that `act` makes. */
export async function timeInput(page: Page, act: () => Promise<unknown>, shown: Shown): Promise<number> {
  await page.evaluate(startTimer, { shown, fromInput: true });
  await act();
  return result(page);
}

export function median(times: number[]): number {
  const sorted = times.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1]! + sorted[sorted.length >> 1]!) / 2;
}
