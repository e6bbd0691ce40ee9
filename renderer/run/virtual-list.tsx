import { defaultRangeExtractor, useVirtualizer } from '@tanstack/react-virtual';
import { useEffect, useRef, type CSSProperties, type HTMLAttributes, type ReactNode } from 'react';

/** To spread on a row's element. */
export interface RowPlace {
  style: CSSProperties;
  'data-index': number;
  ref?: (element: HTMLElement | null) => void;
}

interface Props extends Omit<HTMLAttributes<HTMLDivElement>, 'children'> {
  count: number;
  /** A row's height. With `measured`, only a first guess at it. */
  heightOf: (index: number) => number;
  measured?: boolean;
  /** The row that is brought into view, and stays in the document wherever the list is scrolled to. */
  current?: number;
  children: (index: number, place: RowPlace) => ReactNode;
}

/** A list that scrolls, and draws only the rows in view. */
export function VirtualList({ count, heightOf, measured, current = -1, children, ...rest }: Props): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  const rows = useVirtualizer({
    count,
    getScrollElement: () => scroller.current,
    estimateSize: heightOf,
    overscan: 3,
    rangeExtractor(range) {
      const near = defaultRangeExtractor(range);
      return current < 0 || current >= count || near.includes(current)
        ? near
        : [...near, current].sort((a, b) => a - b);
    },
  });
  useEffect(() => {
    if (current >= 0) rows.scrollToIndex(current);
  }, [rows, current]);
  return (
    <div tabIndex={0} {...rest} ref={scroller} style={{ position: 'relative', overflow: 'hidden auto' }}>
      <div aria-hidden style={{ height: rows.getTotalSize() }} />
      {rows.getVirtualItems().map(({ index, start, size }) =>
        children(index, {
          style: { position: 'absolute', insetInline: 0, top: start, height: measured ? undefined : size },
          'data-index': index,
          ref: measured ? rows.measureElement : undefined,
        }),
      )}
    </div>
  );
}
