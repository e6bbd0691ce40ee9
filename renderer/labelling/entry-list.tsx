import type { ReactNode } from 'react';
import { authorKey, authorName, type Entry } from '../../core/labels/entry.ts';
import { describeEntry } from '../../core/labels/wording.ts';
import { formatDate } from '../parts/wording.ts';
import { runLink } from '../route.ts';
import type { Labels } from './use-labels.ts';
import './label-list.css';

interface Props {
  labels: Labels;
  entries: Entry[];
  /** Whether each leads to its run. */
  linked?: boolean;
}

/** Entries in the order given. The annotator can take back their own. */
export function EntryList({ labels, entries, linked }: Props): ReactNode {
  const { ledger, annotator, record } = labels;
  const own = authorKey({ annotator, kind: 'person' });
  return (
    <ol className="entry-list" aria-label="History">
      {entries.map((entry) => {
        const undone = ledger.undone.has(entry.id);
        return (
          <li key={entry.id}>
            <time dateTime={entry.at}>{formatDate(entry.at)}</time>
            <div className={undone ? 'muted' : undefined}>
              <strong>{authorName(entry)}</strong> {describeEntry(ledger, entry)}{' '}
              {undone && <span className="tag">taken back</span>}
              {'note' in entry && entry.note && <p className="label-note muted">{entry.note}</p>}
            </div>
            <span className="push line">
              {!undone && entry.type !== 'undo' && authorKey(entry) === own && (
                <button className="link" onClick={() => record({ type: 'undo', undoes: entry.id })}>
                  Take back
                </button>
              )}
              {linked && 'item' in entry && <a href={runLink(entry.item)}>Open run</a>}
            </span>
          </li>
        );
      })}
    </ol>
  );
}
