const SETTLE_MS = 100;

let pending: ReturnType<typeof setTimeout> | undefined;

/**
 * Makes the address say what is on show, with no new entry in the history. It waits for typing or stepping to pause:
 * a browser takes its time over each change, and ignores them once they come too fast.
 */
export function showInAddress(link: string): void {
  const from = location.hash;
  clearTimeout(pending);
  pending = setTimeout(() => location.hash === from && history.replaceState(null, '', link), SETTLE_MS);
}
