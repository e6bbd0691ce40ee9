import { useState } from 'react';
import type { Verdict } from '../../core/labels/entry.ts';

/** What has been chosen and not saved, by run, so that looking at another run loses none of it. */
export function useDrafts(): [ReadonlyMap<string, Verdict>, (item: string, draft?: Verdict) => void] {
  const [drafts, setDrafts] = useState(new Map<string, Verdict>());
  const setDraft = (item: string, draft?: Verdict): void =>
    setDrafts((before) => {
      const after = new Map(before);
      if (draft) after.set(item, draft);
      else after.delete(item);
      return after;
    });
  return [drafts, setDraft];
}
