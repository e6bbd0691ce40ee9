import { useMemo } from 'react';
import { useField } from '../data/store.ts';
import { useWorkspace } from '../data/workspace.ts';

/** Whether the lab holds a run, once that is known. A study may name runs that are deleted, or on another machine. */
export function useHeld(): ((item: string) => boolean) | undefined {
  const runs = useField(useWorkspace().index, 'library')?.runs;
  return useMemo(() => {
    const ids = runs && new Set(runs.map(({ id }) => id));
    return ids && ((item) => ids.has(item));
  }, [runs]);
}
