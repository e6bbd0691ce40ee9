import { useCallback, useEffect, useState } from 'react';
import type { z } from 'zod';
import { messageOf } from '../../core/errors.ts';
import { useRecent } from './recent.ts';
import { readJson } from './source.ts';
import { useLoad, type Loaded } from './use-load.ts';
import { useWorkspace } from './workspace.ts';

/** With no blob, there is never a value or an error. A blob is always read with the same schema. */
export function useJsonBlob<T>(blob: string | undefined, schema: z.ZodType<T>): Loaded<T> {
  const { source } = useWorkspace();
  const load = useCallback(async () => {
    const { data } = schema.safeParse(await readJson(source, blob ?? ''));
    if (data === undefined) throw new Error(`Blob ${blob?.slice(0, 12)} does not hold what its event says.`);
    return data;
  }, [source, blob, schema]);
  return useRecent(blob, load);
}

export function useTextBlob(blob: string | undefined): Loaded<string | undefined> {
  const { source } = useWorkspace();
  return useLoad(useCallback(async () => blob && (await source.blob(blob)).text(), [source, blob]));
}

/** An address for an image. With no media type, an SVG is not taken for one, so nothing in it is drawn or run. */
export function useBlobUrl(blob: string): Loaded<string> {
  const { source } = useWorkspace();
  const [state, setState] = useState<Loaded<string> & { blob?: string }>({});
  useEffect(() => {
    let wanted = true;
    let url: string | undefined;
    source.blob(blob).then(
      (content) => wanted && setState({ blob, value: (url = URL.createObjectURL(content)) }),
      (error: unknown) => wanted && setState({ blob, error: messageOf(error) }),
    );
    return () => {
      wanted = false;
      if (url) URL.revokeObjectURL(url);
    };
  }, [source, blob]);
  return state.blob === blob ? state : {};
}
