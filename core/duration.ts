const unitMs: Record<string, number> = { ms: 1, s: 1000, sec: 1000, m: 60_000, min: 60_000, h: 3_600_000 };
const MAX_MS = 24 * 3_600_000;

export const DURATION_HINT = 'write a duration of up to 24h, such as 90s, 3m, 1m30s or a number of seconds';

/** Milliseconds, or undefined where it is not a duration. */
export function parseDuration(written: string | number): number | undefined {
  const text = String(written).trim().toLowerCase();
  const terms = /^\d+(\.\d+)?$/.test(text) ? `${text}s` : text;
  let total = 0;
  const rest = terms.replace(/(\d+(?:\.\d+)?)\s*(ms|sec|min|s|m|h)\s*/g, (_, amount: string, unit: string) => {
    total += Number(amount) * (unitMs[unit] ?? NaN);
    return '';
  });
  return rest === '' && total >= 1 && total <= MAX_MS ? Math.round(total) : undefined;
}

export function formatDuration(ms: number): string {
  if (ms < 999.5) return `${Math.round(ms)}ms`;
  if (ms < 59_950) return `${Number((ms / 1000).toFixed(1))}s`;
  const seconds = Math.round(ms / 1000);
  return `${Math.floor(seconds / 60)}m${seconds % 60 ? `${seconds % 60}s` : ''}`;
}
