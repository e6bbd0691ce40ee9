import { useMemo, useState } from 'react';
import { useView } from '../data/workspace.ts';
import type { Shortcut } from '../parts/keys.ts';

export interface Selection {
  /** The index of the row that the keys act on. */
  cursor: number;
  /** Only rows that are listed: what a filter hides is never acted on. */
  chosen: ReadonlySet<string>;
  /** The chosen rows, or else the cursor's. */
  subjects: string[];
  moveTo(this: void, index: number): void;
  /** With `range`, chooses every row from the cursor to this one. */
  toggle(this: void, index: number, range?: boolean): void;
  toggleAll(this: void): void;
  clear(this: void): void;
  shortcuts: Shortcut[];
}

const PAGE_ROWS = 20;

export function useSelection(rows: readonly { id: string }[]): Selection {
  const [current, setCurrent] = useView('cursor');
  const [ticked, setTicked] = useState<ReadonlySet<string>>(new Set());
  const chosen = useMemo(
    () => new Set(ticked.size > 0 ? rows.flatMap(({ id }) => (ticked.has(id) ? id : [])) : []),
    [rows, ticked],
  );
  const cursor = Math.max(
    0,
    rows.findIndex(({ id }) => id === current),
  );
  const moveTo = (index: number): void =>
    setCurrent(rows[Math.max(0, Math.min(index, rows.length - 1))]?.id ?? current);
  const toggle = (index: number, range = false): void => {
    const ids = rows
      .slice(Math.min(range ? cursor : index, index), Math.max(range ? cursor : index, index) + 1)
      .map(({ id }) => id);
    const off = !range && ids.every((id) => chosen.has(id));
    setTicked(new Set(off ? [...chosen].filter((id) => id !== ids[0]) : [...chosen, ...ids]));
    moveTo(index);
  };
  const clear = (): void => setTicked(new Set());
  const toggleAll = (): void => (chosen.size === rows.length ? clear() : setTicked(new Set(rows.map(({ id }) => id))));
  const by = (count: number) => () => moveTo(cursor + count);
  const leaps = { PageUp: by(-PAGE_ROWS), PageDown: by(PAGE_ROWS), Home: by(-Infinity), End: by(Infinity) };
  return {
    ...{ cursor, chosen, moveTo, toggle, toggleAll, clear },
    subjects: chosen.size > 0 ? [...chosen] : rows.slice(cursor, cursor + 1).map(({ id }) => id),
    shortcuts: [
      { keys: { ArrowUp: by(-1), k: by(-1), ArrowDown: by(1), j: by(1) }, hint: ['↑ ↓', 'move'] },
      { keys: leaps, hint: ['PgUp PgDn Home End', 'move further'], quiet: true },
      { keys: { x: () => toggle(cursor) }, hint: ['X', 'select'] },
      { keys: { a: toggleAll }, hint: ['A', 'select all or none'], quiet: true },
    ],
  };
}
