import { useCallback } from 'react';
import { useLoad, type Loaded } from './use-load.ts';

interface Reading {
  pending: Promise<unknown>;
  value?: unknown;
}

/** Neighbouring steps share prompts and trees, and several panels show each. */
const recent = new Map<string, Reading>();
const KEPT = 24;

/** Calling it ahead of `useRecent` starts the loading sooner. */
export function readRecent(key: string, load: () => Promise<unknown>): Promise<unknown> {
  const reading: Reading = recent.get(key) ?? { pending: load().then((value) => (reading.value = value)) };
  reading.pending.catch(() => recent.delete(key));
  recent.delete(key);
  recent.set(key, reading);
  for (const oldest of [...recent.keys()].slice(0, -KEPT)) recent.delete(oldest);
  return reading.pending;
}

/**
 * Like `useLoad`, for what never changes: one that was loaded lately is there at once. With no key, there is never a
 * value or an error.
 */
export function useRecent<T>(key: string | undefined, load: () => Promise<T>): Loaded<T> {
  const loaded = useLoad(useCallback(async () => key && readRecent(key, load), [key, load]));
  const value = key && recent.get(key)?.value;
  return (value === undefined ? loaded : { value }) as Loaded<T>;
}
