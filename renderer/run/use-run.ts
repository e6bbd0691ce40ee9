import { useMemo } from 'react';
import type { RunDetail } from '../../server/api.ts';
import type { DataSource } from '../data/source.ts';
import { useField } from '../data/store.ts';
import { useLoad, type Loaded } from '../data/use-load.ts';
import { useWorkspace } from '../data/workspace.ts';

/** A run and its events, for `RunView`. */
export function useRun(id: string): Loaded<RunDetail> {
  const { source, index } = useWorkspace();
  const load = useMemo(() => loaderOf(source, id), [source, id]);
  return useLoad(load, useField(index, 'revision'));
}

/** A run that has ended is read once; until then, again at each change in the lab. */
function loaderOf(source: DataSource, id: string): () => Promise<RunDetail> {
  let detail: Promise<RunDetail> | undefined;
  return () => (detail = detail?.catch(() => source.run(id)) ?? source.run(id));
}
