import { ChevronDown, ChevronRight } from 'lucide-react';
import type { KeyboardEvent, ReactNode } from 'react';
import type { OutlineRow } from '../../snapshot/outline.ts';
import { VirtualList } from '../virtual-list.tsx';
import type { Line } from './rows.ts';

export const CHANGES = {
  added: { sign: '+', tone: 'good' },
  removed: { sign: '−', tone: 'bad' },
  changed: { sign: '~', tone: 'warn' },
};

const ROW_PX = 20;
const INDENT_PX = 12;
const DEEPEST_INDENT = 24;

interface Props {
  name: string;
  lines: Line[];
  picked: OutlineRow | undefined;
  onPick: (row: OutlineRow) => void;
  onHover: (row: OutlineRow | undefined) => void;
  onToggle: (row: OutlineRow) => void;
}

export function OutlineList({ name, lines, picked, onPick, onHover, onToggle }: Props): ReactNode {
  const at = lines.findIndex(({ row }) => row === picked);
  const press = (event: KeyboardEvent): void => {
    const line = lines[at];
    const parent = lines.findLastIndex(({ node }, index) => index < at && node.depth < (line?.node.depth ?? 0));
    const moves = {
      ArrowUp: at - 1,
      ArrowDown: at + 1,
      ArrowLeft: parent,
      ArrowRight: at + 1,
      Home: 0,
      End: lines.length - 1,
    };
    if (!Object.hasOwn(moves, event.key)) return;
    event.preventDefault();
    const to = lines[moves[event.key as keyof typeof moves]];
    if (line && event.key === (line.expanded ? 'ArrowLeft' : 'ArrowRight') && line.expanded !== undefined)
      onToggle(line.row);
    else if (to) onPick(to.row);
  };
  return (
    <VirtualList
      className="outline"
      role="tree"
      aria-label={name}
      aria-activedescendant={at < 0 ? undefined : `node-${picked?.index}`}
      count={lines.length}
      heightOf={() => ROW_PX}
      current={at}
      onKeyDown={press}
      onPointerLeave={() => onHover(undefined)}
    >
      {(index, place) => {
        const { row, node, expanded } = lines[index] as Line;
        const change = row.change && CHANGES[row.change];
        const Twisty = expanded ? ChevronDown : ChevronRight;
        return (
          <div
            key={row.index}
            {...place}
            id={`node-${row.index}`}
            role="treeitem"
            aria-level={node.depth + 1}
            aria-expanded={expanded}
            aria-selected={row === picked}
            data-tone={change?.tone}
            onClick={() => onPick(row)}
            onPointerMove={() => onHover(row)}
          >
            <span
              className="outline-sign toned"
              style={{ marginRight: Math.min(node.depth, DEEPEST_INDENT) * INDENT_PX }}
            >
              <span aria-hidden>{change?.sign}</span>
              <span className="unseen">{row.change}</span>
            </span>
            <Twisty
              className="muted"
              style={{ visibility: expanded === undefined ? 'hidden' : undefined }}
              onClick={() => onToggle(row)}
            />
            <code className="muted">{node.kind}</code>
            <span className="clip">{node.text}</span>
          </div>
        );
      }}
    </VirtualList>
  );
}
