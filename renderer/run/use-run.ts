import { useMemo } from 'react';
import type { RunDetail } from '../../server/api.ts';
import { useRevisionOf } from '../data/run-index.ts';
import { LabAway, type DataSource } from '../data/source.ts';
import { useLoad, type Loaded } from '../data/use-load.ts';
import { useWorkspace } from '../data/workspace.ts';

/** A run and its events, for `RunView`. It follows the run as it ends, is diagnosed again or is deleted. */
export function useRun(id: string): Loaded<RunDetail> {
  const { source, index } = useWorkspace();
  const load = useMemo(() => loaderOf(source, id), [source, id]);
  return useLoad(load, useRevisionOf(index, id));
}

/** An ended run's events never change, and what is worked out from them is kept by their identity. */
function loaderOf(source: DataSource, id: string): () => Promise<RunDetail> {
  let known: RunDetail | undefined;
  return async () => {
    const read = await source.run(id).catch((error: unknown) => {
      if (known && error instanceof LabAway) return known;
      throw error;
    });
    if (JSON.stringify(read.run) !== JSON.stringify(known?.run))
      known = { ...read, events: known?.events ?? read.events };
    return known ?? read;
  };
}
