import { Search } from 'lucide-react';
import { useMemo, useRef, type ReactNode } from 'react';
import { PATTERNS } from '../../core/taxonomy.ts';
import { useField } from '../data/store.ts';
import { useView, useWorkspace } from '../data/workspace.ts';
import { OUTCOMES } from '../parts/badges.tsx';
import type { Shortcut } from '../parts/keys.ts';
import { Blank, Notice } from '../parts/notice.tsx';
import { Page } from '../parts/page.tsx';
import { countOf } from '../parts/wording.ts';
import { go } from '../route.ts';
import { entriesOf, filterEntries } from './entries.ts';
import { EntryTable } from './entry-table.tsx';
import './library-page.css';

export function LibraryPage(): ReactNode {
  const { folder, index, view } = useWorkspace();
  const library = useField(index, 'library');
  const error = useField(index, 'error');
  const [text, setText] = useView('text');
  const [outcome, setOutcome] = useView('outcome');
  const [label, setLabel] = useView('label');
  const [cursor, setCursor] = useView('cursor');
  const search = useRef<HTMLInputElement>(null);
  const entries = useMemo(() => (library ? entriesOf(library) : []), [library]);
  const shown = useMemo(() => filterEntries(entries, { text, outcome, label }), [entries, text, outcome, label]);

  const at = Math.max(
    0,
    shown.findIndex(({ id }) => id === cursor),
  );
  const move = (by: number) => () => setCursor(shown[at + by]?.id ?? cursor);
  const shortcuts: Shortcut[] = [
    { keys: { ArrowUp: move(-1), k: move(-1), ArrowDown: move(1), j: move(1) }, hint: ['↑ ↓', 'move'] },
    { keys: { Enter: () => shown[at] && go(shown[at].link) }, hint: ['Enter', 'open'] },
    { keys: { '/': () => search.current?.select() }, hint: ['/', 'filter'] },
  ];

  return (
    <Page shortcuts={shortcuts} aside={<span className="clip mono">{folder}</span>}>
      {error && <Notice tone="bad">{error}</Notice>}
      {library && library.problems.length > 0 && <Problems problems={library.problems} />}
      {library && entries.length === 0 && <FirstSteps />}
      {library && entries.length > 0 && (
        <>
          <div className="page-heading line" role="search">
            <label className="control library-search">
              <Search className="muted" />
              <input
                ref={search}
                type="search"
                aria-label="Filter"
                placeholder="Filter by task, instruction or id"
                value={text}
                onChange={(event) => setText(event.target.value)}
              />
            </label>
            <Choice name="Outcome" options={OUTCOMES} value={outcome} onChange={setOutcome} />
            <Choice name="Label" options={PATTERNS} value={label} onChange={setLabel} />
            {(text || outcome || label) && (
              <button className="link" onClick={() => view.update({ text: '', outcome: '', label: '' })}>
                Clear filters
              </button>
            )}
            <span className="push muted" role="status">
              {shown.length < entries.length
                ? `${shown.length} of ${entries.length} shown`
                : `${countOf(library.runs.length, 'run')}, ${countOf(library.campaigns.length, 'campaign')}`}
            </span>
          </div>
          {shown.length > 0 ? (
            <EntryTable entries={shown} cursor={at} onOpen={setCursor} />
          ) : (
            <Blank title="Nothing fits these filters" />
          )}
        </>
      )}
    </Page>
  );
}

interface ChoiceProps<Id extends string> {
  name: string;
  options: Record<Id, { name: string }>;
  value: Id | '';
  onChange: (value: Id | '') => void;
}

function Choice<Id extends string>({ name, options, value, onChange }: ChoiceProps<Id>): ReactNode {
  return (
    <select
      className="control"
      aria-label={name}
      value={value}
      onChange={(event) => onChange(event.target.value as Id)}
    >
      <option value="">Any {name.toLowerCase()}</option>
      {Object.entries<{ name: string }>(options).map(([id, option]) => (
        <option key={id} value={id}>
          {option.name}
        </option>
      ))}
    </select>
  );
}

function Problems({ problems }: { problems: string[] }): ReactNode {
  return (
    <Notice tone="warn">
      <details>
        <summary>{countOf(problems.length, 'file')} could not be read</summary>
        {problems.map((problem) => (
          <p key={problem}>{problem}</p>
        ))}
      </details>
    </Notice>
  );
}

function FirstSteps(): ReactNode {
  return (
    <Blank title="This lab has no runs yet">
      <p>Make one in a terminal, and it appears here. If you opened this lab with --dir, add that.</p>
      <dl className="first-steps">
        <dt>Record and replay a scripted agent that fails</dt>
        <dd className="mono">faillab demo</dd>
        <dt>Record your own agent</dt>
        <dd className="mono">faillab record task.yaml -- python agent.py</dd>
        <dt>Replay that run 20 times</dt>
        <dd className="mono">faillab replay last</dd>
      </dl>
    </Blank>
  );
}
