import { test } from '@playwright/test';

/** Where the page no longer does as it did in the recording, the report says so, and the assertions decide. */
export function diverged(description: string): void {
  test.info().annotations.push({ type: 'divergence', description });
}
