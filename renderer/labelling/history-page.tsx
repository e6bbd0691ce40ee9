import { useState, type ReactNode } from 'react';
import { authorName } from '../../core/labels/entry.ts';
import { describeEntry } from '../../core/labels/wording.ts';
import { EntryList } from './entry-list.tsx';
import { Frame } from './frame.tsx';
import { useLabels, type Labels } from './use-labels.ts';

const PAGE = 200;

export function HistoryPage(): ReactNode {
  return (
    <Frame labels={useLabels()} tab="History">
      {(labels) => <History labels={labels} />}
    </Frame>
  );
}

function History({ labels }: { labels: Labels }): ReactNode {
  const [search, setSearch] = useState('');
  const [most, setMost] = useState(PAGE);
  const { ledger } = labels;
  const wanted = search.trim().toLowerCase();
  const entries = ledger.entries.filter(
    (entry) =>
      !wanted ||
      `${authorName(entry)} ${describeEntry(ledger, entry)} ${'note' in entry ? entry.note : ''}`
        .toLowerCase()
        .includes(wanted),
  );
  return (
    <>
      <header className="line">
        <h1>History</h1>
        <span className="muted clip">Every entry, newest first. Nothing is ever deleted.</span>
        <input
          className="control push"
          type="search"
          aria-label="Search the history"
          placeholder="Name, run, pattern or note"
          size={30}
          value={search}
          onChange={({ target }) => setSearch(target.value)}
        />
      </header>
      {entries.length === 0 && (
        <p className="muted">{wanted ? 'No entry has that in it.' : 'There is no entry yet.'}</p>
      )}
      <EntryList labels={labels} entries={entries.slice(-most).reverse()} linked />
      {entries.length > most && (
        <button className="control" onClick={() => setMost(most + PAGE)}>
          Show older entries
        </button>
      )}
    </>
  );
}
