import { useCallback, useEffect, useState } from 'react';
import type { z } from 'zod';
import { messageOf } from '../../core/errors.ts';
import { readJson, type DataSource } from './source.ts';
import { useLoad, type Loaded } from './use-load.ts';
import { useWorkspace } from './workspace.ts';

interface Reading {
  schema: z.ZodType;
  pending: Promise<unknown>;
  value?: unknown;
}

/** Neighbouring steps share prompts and trees, and several panels show each. A blob's content never changes. */
const recent = new Map<string, Reading>();
const KEPT = 16;

function read(source: DataSource, blob: string, schema: z.ZodType): Promise<unknown> {
  const known = recent.get(blob);
  const reading = known?.schema === schema ? known : begin(source, blob, schema);
  recent.delete(blob);
  recent.set(blob, reading);
  for (const oldest of [...recent.keys()].slice(0, -KEPT)) recent.delete(oldest);
  return reading.pending;
}

function begin(source: DataSource, blob: string, schema: z.ZodType): Reading {
  const pending = readJson(source, blob).then((json) => {
    reading.value = schema.safeParse(json).data;
    if (reading.value === undefined) throw new Error(`Blob ${blob.slice(0, 12)} does not hold what its event says.`);
    return reading.value;
  });
  const reading: Reading = { schema, pending };
  pending.catch(() => recent.delete(blob));
  return reading;
}

/** With no blob, there is never a value or an error. */
export function useJsonBlob<T>(blob: string | undefined, schema: z.ZodType<T>): Loaded<T> {
  const { source } = useWorkspace();
  const loaded = useLoad(useCallback(async () => blob && read(source, blob, schema), [source, blob, schema]));
  const known = blob === undefined ? undefined : recent.get(blob);
  return (known?.schema === schema && known.value !== undefined ? { value: known.value } : loaded) as Loaded<T>;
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
