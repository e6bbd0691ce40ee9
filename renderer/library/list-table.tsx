import { useVirtualizer } from '@tanstack/react-virtual';
import { ArrowDown, ArrowUp } from 'lucide-react';
import { useEffect, useRef, type MouseEvent, type ReactNode } from 'react';
import { go } from '../route.ts';
import type { Selection } from './use-selection.ts';
import './list-table.css';

const ROW_PX = 30;

export interface Column<T> {
  title: string;
  /** A CSS grid track. */
  width: string;
  /** Left out of a narrow window. */
  minor?: boolean;
  cell(row: T): ReactNode;
  sortBy?(row: T): string | number;
}

/** `sort` is a column's title in lower case, after a minus for the reverse order. */
export function sorted<T>(rows: T[], columns: Column<T>[], sort: string): T[] {
  const column = columns.find(({ title }) => title.toLowerCase() === sort.replace(/^-/, ''));
  if (!column?.sortBy) return rows;
  const sign = sort.startsWith('-') ? -1 : 1;
  return rows
    .map((row) => ({ row, key: column.sortBy?.(row) ?? '' }))
    .sort((a, b) => sign * (a.key < b.key ? -1 : a.key > b.key ? 1 : 0))
    .map(({ row }) => row);
}

interface Props<T> {
  name: string;
  columns: Column<T>[];
  rows: T[];
  linkOf: (id: string) => string;
  selection: Selection;
  sort: string;
  onSort: (sort: string) => void;
}

export function ListTable<T extends { id: string }>({
  name,
  columns,
  rows,
  linkOf,
  selection,
  sort,
  onSort,
}: Props<T>): ReactNode {
  const { cursor, chosen } = selection;
  const scroller = useRef<HTMLDivElement>(null);
  const shown = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_PX,
    // The heading takes the place of one row.
    paddingStart: ROW_PX,
    scrollPaddingStart: ROW_PX,
    overscan: 4,
  });
  useEffect(() => shown.scrollToIndex(cursor), [shown, cursor]);
  const tracks = (kept: Column<T>[]): string => ['20px', ...kept.map(({ width }) => width)].join(' ');
  const style = {
    height: shown.getTotalSize(),
    '--columns': tracks(columns),
    '--major-columns': tracks(columns.filter(({ minor }) => !minor)),
  };
  const press = (event: MouseEvent, index: number, id: string): void => {
    const on = (event.target as Element).closest('a, .entry-choice');
    if (on?.matches('a')) selection.moveTo(index);
    else if (on || event.ctrlKey || event.metaKey || event.shiftKey) selection.toggle(index, event.shiftKey);
    else {
      selection.moveTo(index);
      go(linkOf(id));
    }
  };

  return (
    <div className="entries" ref={scroller}>
      <div role="table" aria-label={name} aria-rowcount={rows.length + 1} style={style}>
        <div role="row" className="entry entries-heading">
          <span role="columnheader" className="entry-choice">
            <input
              type="checkbox"
              aria-label="Select all"
              checked={chosen.size === rows.length}
              onChange={selection.toggleAll}
            />
          </span>
          {columns.map((column) => (
            <Heading
              key={column.title}
              {...column}
              sortable={column.sortBy !== undefined}
              sort={sort}
              onSort={onSort}
            />
          ))}
        </div>
        {shown.getVirtualItems().map(({ index, start }) => {
          const row = rows[index] as T;
          return (
            // By place, so that filtering fills the same elements again.
            <div
              key={index}
              role="row"
              className="entry"
              aria-rowindex={index + 2}
              aria-current={index === cursor}
              data-chosen={chosen.has(row.id) || undefined}
              style={{ top: start }}
              onClick={(event) => press(event, index, row.id)}
            >
              <span role="cell" className="entry-choice">
                <input
                  type="checkbox"
                  aria-label={`Select ${row.id}`}
                  tabIndex={-1}
                  checked={chosen.has(row.id)}
                  readOnly
                />
              </span>
              {columns.map((column) => (
                <span key={column.title} role="cell" className="clip" data-minor={column.minor}>
                  {column.cell(row)}
                </span>
              ))}
            </div>
          );
        })}
      </div>
    </div>
  );
}

function Heading(props: {
  title: string;
  minor?: boolean;
  sortable: boolean;
  sort: string;
  onSort: (sort: string) => void;
}): ReactNode {
  const { title, minor, sortable, sort, onSort } = props;
  const id = title.toLowerCase();
  const order = sort === id ? 'ascending' : sort === `-${id}` ? 'descending' : undefined;
  return (
    <span role="columnheader" aria-sort={order} data-minor={minor}>
      {sortable ? (
        <button className="line" onClick={() => onSort(order === 'ascending' ? `-${id}` : id)}>
          {title}
          {order && (order === 'ascending' ? <ArrowUp /> : <ArrowDown />)}
        </button>
      ) : (
        title
      )}
    </span>
  );
}
