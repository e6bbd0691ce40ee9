import { type Page } from '@playwright/test';

/** Whether an expression is truthy in the page, or else what it threw. */
export async function holds(page: Page, expression: string): Promise<boolean | string> {
  return page
    .evaluateHandle(expression)
    .then((value) => value.evaluate((result) => Boolean(result)))
    .catch(String);
}
