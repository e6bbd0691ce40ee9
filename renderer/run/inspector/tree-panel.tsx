import { useEffect, useMemo, useState, type ReactNode } from 'react';
import type { Point } from '../../../core/ui.ts';
import { useField } from '../../data/store.ts';
import { useView } from '../../data/workspace.ts';
import { Blank } from '../../parts/notice.tsx';
import { Tabs } from '../../parts/tabs.tsx';
import { mergeOutlines, type OutlineRow } from '../../snapshot/outline.ts';
import { useBracket } from '../picture/picture.tsx';
import type { Lens, RunProps } from '../run-props.ts';
import { NodeFacts } from './node-facts.tsx';
import { CHANGES, OutlineList } from './outline-list.tsx';
import { linesOf, rowAt, type Side } from './rows.ts';
import { useOutline } from './use-outline.tsx';
import './inspector.css';

const SIDES: { id: Side | 'both'; title: string }[] = [
  { id: 'before', title: 'Tree before' },
  { id: 'after', title: 'Tree after' },
  { id: 'both', title: 'Difference' },
];

/** The UI tree or the DOM on either side of the current action, and what differs. */
export function TreePanel({ events, playhead, lens }: RunProps): ReactNode {
  const [wantsDom, setWantsDom] = useView('treeOfDom');
  const [difference, setDifference] = useView('treeDifference');
  const [search, setSearch] = useState('');
  const pictured = useField(lens, 'picture') === 'after' ? 'after' : 'before';
  const { before, after, subject } = useBracket(events, playhead);
  const hasDom = [before, after].some((snapshot) => snapshot?.document !== undefined);
  const hasTree = [before, after].some((snapshot) => snapshot?.tree);
  const ofDom = hasDom && (wantsDom || !hasTree);
  const old = useOutline(events, before, ofDom);
  const now = useOutline(events, after, ofDom);
  const rows = useMemo(() => old.value && now.value && mergeOutlines(old.value, now.value), [old.value, now.value]);
  if (!hasDom && !hasTree) return <Blank title={`No tree was captured round ${subject}`} />;

  const side = difference ? 'both' : pictured;
  const choose = (chosen: Side | 'both'): void => {
    setDifference(chosen === 'both');
    if (chosen !== 'both') lens.update({ picture: chosen });
  };
  const counts = Object.entries(CHANGES).flatMap(([change, { tone }]) => {
    const count = rows?.filter((row) => row.change === change).length;
    return count ? { change, tone, count } : [];
  });
  const error = old.error ?? now.error;
  return (
    <div className="inspector">
      <div className="inspector-bar line">
        <Tabs label="Side" tabs={SIDES} selected={side} onSelect={choose} />
        {rows && counts.length === 0 && <span className="muted">Nothing changed</span>}
        {counts.map(({ change, tone, count }) => (
          <span key={change} className="toned" data-tone={tone}>
            {count} {change}
          </span>
        ))}
        <span className="clip muted">by {subject}</span>
        <input
          className="control push"
          type="search"
          aria-label="Find a node"
          placeholder="Find a node"
          value={search}
          onChange={(event) => setSearch(event.target.value)}
        />
        {hasDom && hasTree && (
          <label className="line picture-option" title="The page's own elements, in place of the UI tree">
            <input type="checkbox" checked={ofDom} onChange={(event) => setWantsDom(event.target.checked)} />
            DOM
          </label>
        )}
      </div>
      {error && <Blank title="This tree cannot be shown">{error}</Blank>}
      {rows && (
        <Inspector
          key={`${before?.id} ${after?.id} ${ofDom}`}
          {...{ rows, side, pictured, lens, search }}
          name={ofDom ? 'DOM' : 'UI tree'}
        />
      )}
      <div className="inspector-stages">
        {old.stage}
        {now.stage}
      </div>
    </div>
  );
}

interface Props {
  name: string;
  rows: OutlineRow[];
  side: Side | 'both';
  /** The side that the picture shows. */
  pictured: Side;
  lens: Lens;
  search: string;
}

function Inspector({ name, rows, side, pictured, lens, search }: Props): ReactNode {
  const [picked, setPicked] = useState<OutlineRow>();
  const [hovered, setHovered] = useState<OutlineRow>();
  const [closed, setClosed] = useState<ReadonlySet<number>>(new Set());
  const lines = useMemo(() => {
    const term = search.trim().toLowerCase();
    // With nothing changed, the difference is the whole tree.
    const narrowed = side === 'both' && rows.some(({ change }) => change);
    return linesOf(
      rows,
      side,
      (row, { kind, text }) =>
        row === picked ||
        (term ? `${kind} ${text}`.toLowerCase().includes(term) : !narrowed || row.change !== undefined),
      closed,
    );
  }, [rows, side, search, picked, closed]);

  useEffect(() => {
    const { box, label = '' } = (hovered ?? picked)?.[pictured] ?? {};
    const pickAt = (point: Point): void => {
      setClosed(new Set());
      setPicked(rowAt(rows, pictured, point));
    };
    lens.update({ pointed: box && { box, label }, pickAt });
    return () => lens.update({ pointed: undefined, pickAt: undefined });
  }, [lens, rows, hovered, picked, pictured]);

  const pick = (row: OutlineRow): void => {
    setPicked(row);
    setHovered(undefined);
    // The picture goes to a side that has the node.
    lens.update({ picture: row[pictured] ? pictured : row.after ? 'after' : 'before' });
  };
  const toggle = ({ index }: OutlineRow): void =>
    setClosed(new Set(closed.has(index) ? [...closed].filter((each) => each !== index) : [...closed, index]));
  return (
    <div className="inspector-body">
      {lines.length > 0 ? (
        <OutlineList {...{ name, lines, picked }} onPick={pick} onHover={setHovered} onToggle={toggle} />
      ) : (
        <Blank title={search ? 'No node fits' : 'No tree was captured on this side'} />
      )}
      <NodeFacts row={picked} />
    </div>
  );
}
