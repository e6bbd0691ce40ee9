import { useEffect, useMemo, useState } from 'react';
import { messageOf } from '../../core/errors.ts';
import { entriesFor } from '../../core/labels/blind.ts';
import type { Draft, Entry } from '../../core/labels/entry.ts';
import { ledgerOf, type Ledger } from '../../core/labels/ledger.ts';
import { stamp } from '../../core/labels/stamp.ts';
import { useField } from '../data/store.ts';
import type { Loaded } from '../data/use-load.ts';
import { useTopic } from '../data/use-topic.ts';
import { useWorkspace } from '../data/workspace.ts';
import { useAnnotator } from './annotator.tsx';
import { useOutbox } from './outbox.ts';

export interface Labels {
  annotator: string;
  ledger: Ledger;
  /** The lines of the lab's files that could not be read. */
  problems: string[];
  /** Takes effect at once, whether or not the lab answers. Throws an `InputError` for a draft that is over a limit. */
  record(this: void, draft: Draft): Entry;
}

interface Answer {
  query: unknown;
  stored?: { entries: Entry[]; problems: string[] };
  error?: string;
}

/** The lab's labels as this annotator may see them, with the outbox's. They stay as last read while the lab is away. */
export function useLabels({ blind = false, run }: { blind?: boolean; run?: string } = {}): Loaded<Labels> {
  const { source } = useWorkspace();
  const [annotator, outbox, revision] = [useAnnotator(), useOutbox(), useTopic('labels')];
  const made = useField(outbox, 'made');
  const query = useMemo(() => ({ annotator, blind, run }), [annotator, blind, run]);
  const [answer, setAnswer] = useState<Answer>();
  useEffect(() => {
    let wanted = true;
    source.call('labelEntries', query).then(
      (stored) => wanted && setAnswer({ query, stored }),
      (error: unknown) => wanted && setAnswer((last) => (last?.stored ? last : { query, error: messageOf(error) })),
    );
    return () => void (wanted = false);
  }, [source, query, revision]);

  const stored = answer?.stored;
  const current = answer?.query === query;
  const value = useMemo((): Labels | undefined => {
    if (!stored) return undefined;
    const all = ledgerOf([...stored.entries, ...made]);
    // What the lab sent for another annotator, or has not seen yet, must be withheld here.
    const checked = current && all.entries.length === stored.entries.length;
    const ledger = checked ? all : ledgerOf(entriesFor(all, query.annotator, query.blind));
    const record = (draft: Draft): Entry => {
      const entry = stamp({ annotator: query.annotator, kind: 'person' }, draft, crypto.randomUUID(), ledger.entries);
      outbox.add(entry);
      return entry;
    };
    return { annotator: query.annotator, ledger, problems: stored.problems, record };
  }, [stored, current, made, query, outbox]);
  return { value, error: answer?.error };
}
