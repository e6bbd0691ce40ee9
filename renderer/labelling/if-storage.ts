/** Undefined where the browser's storage is turned off or full: what would be kept then lasts as long as the page. */
export function ifStorage<T>(act: () => T): T | undefined {
  try {
    return act();
  } catch {
    return undefined;
  }
}
