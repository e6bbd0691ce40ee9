import { useCallback, useEffect, useState } from 'react';
import type { z } from 'zod';
import { messageOf } from '../../core/errors.ts';
import { readJson } from './source.ts';
import { useWorkspace } from './workspace.ts';

/** Neither field is set while it loads. */
export interface Loaded<T> {
  value?: T;
  error?: string;
}

/** `load` must be memoised. A new `revision` loads again, with the old value shown meanwhile. */
export function useLoad<T>(load: () => Promise<T>, revision = 0): Loaded<T> {
  const [state, setState] = useState<Loaded<T> & { load?: unknown }>({});
  useEffect(() => {
    let wanted = true;
    load().then(
      (value) => wanted && setState({ load, value }),
      (error: unknown) => wanted && setState({ load, error: messageOf(error) }),
    );
    return () => void (wanted = false);
  }, [load, revision]);
  return state.load === load ? state : {};
}

export function useJsonBlob<T>(blob: string, schema: z.ZodType<T>): Loaded<T> {
  const { source } = useWorkspace();
  return useLoad(
    useCallback(async () => {
      const { data } = schema.safeParse(await readJson(source, blob));
      if (data === undefined) throw new Error(`Blob ${blob.slice(0, 12)} does not hold what its event says.`);
      return data;
    }, [source, blob, schema]),
  );
}
