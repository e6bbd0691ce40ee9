import { useEffect, useState } from 'react';
import { z } from 'zod';
import { parseJson } from '../../core/json.ts';
import { nameKey, type Verdict } from '../../core/labels/entry.ts';
import { useWorkspace } from '../data/workspace.ts';
import { ifStorage } from './if-storage.ts';

const draftsSchema = z.array(
  z.tuple([
    z.string(),
    z.object({ primary: z.string(), secondary: z.array(z.string()), step: z.number().nullable(), note: z.string() }),
  ]),
);

/** What has been chosen and not saved, by run. The tab keeps it, so neither leaving nor reloading loses a long note. */
export function useDrafts(
  type: 'label' | 'settle',
  annotator: string,
): [ReadonlyMap<string, Verdict>, (item: string, draft?: Verdict) => void] {
  const key = `failure-lab:drafts:${JSON.stringify([useWorkspace().folder, type, nameKey(annotator)])}`;
  const [drafts, setDrafts] = useState(() => {
    const stored = ifStorage(() => sessionStorage.getItem(key));
    return new Map<string, Verdict>(draftsSchema.safeParse(parseJson(stored ?? '')).data);
  });
  useEffect(() => ifStorage(() => sessionStorage.setItem(key, JSON.stringify([...drafts]))), [key, drafts]);
  const setDraft = (item: string, draft?: Verdict): void =>
    setDrafts((before) => {
      const after = new Map(before);
      if (draft) after.set(item, draft);
      else after.delete(item);
      return after;
    });
  return [drafts, setDraft];
}
