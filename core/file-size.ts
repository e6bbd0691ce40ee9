const UNITS: Record<string, number> = { b: 1, kb: 1e3, mb: 1e6, gb: 1e9, kib: 2 ** 10, mib: 2 ** 20, gib: 2 ** 30 };

export const SIZE_HINT = 'give a size such as 25MB or 800KB';

/** In bytes. A bare number is of megabytes. */
export function parseSize(written: string): number | undefined {
  const [, number, unit = ''] = /^(\d+(?:\.\d+)?|\.\d+)\s*([kmg]i?b|[kmgb])?$/.exec(written.trim().toLowerCase()) ?? [];
  const bytes = Math.floor(Number(number) * (UNITS[unit || 'mb'] ?? UNITS[`${unit}b`] ?? NaN));
  return bytes > 0 && Number.isSafeInteger(bytes) ? bytes : undefined;
}

/** Rounded up, so that what is said to fit a size does. */
export function formatSize(bytes: number): string {
  if (bytes < 1e3) return `${bytes} bytes`;
  if (bytes <= 999e3) return `${Math.ceil(bytes / 1e3)} KB`;
  return bytes < 1e9 ? `${Math.ceil(bytes / 1e5) / 10} MB` : `${Math.ceil(bytes / 1e8) / 10} GB`;
}
