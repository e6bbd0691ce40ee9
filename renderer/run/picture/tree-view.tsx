import { useMemo, useState, type CSSProperties, type ReactNode } from 'react';
import type { Action } from '../../../core/actions.ts';
import { hasState, uiNodeSchema, type Size, type UiNode } from '../../../core/ui.ts';
import { useJsonBlob } from '../../data/use-load.ts';
import { Blank } from '../../parts/notice.tsx';
import { Fit } from './fit.tsx';
import { HitMark } from './hit-mark.tsx';

interface Props {
  blob: string;
  viewport: Size;
  action: Action | undefined;
}

interface Row {
  node: UiNode;
  depth: number;
}

/** A UI tree of any surface: its boxes where they were on the screen, and its outline. */
export function TreeView({ blob, viewport, action }: Props): ReactNode {
  const { value: root, error } = useJsonBlob(blob, uiNodeSchema);
  const [pointed, setPointed] = useState<UiNode>();
  const rows = useMemo(() => (root ? rowsOf(root, 0) : []), [root]);
  const boxes = useMemo(
    () => rows.map(({ node }, index) => <Box key={index} node={node} viewport={viewport} />),
    [rows, viewport],
  );
  const outline = useMemo(
    () => rows.map((row, index) => <Line key={index} {...row} action={action} onPoint={setPointed} />),
    [rows, action],
  );
  if (error) return <Blank title="This UI tree cannot be shown">{error}</Blank>;
  return (
    <>
      <Fit size={viewport}>
        <svg className="wireframe" viewBox={`0 0 ${viewport.width} ${viewport.height}`} aria-hidden>
          {boxes}
          {pointed && <rect className="pointed" {...pointed.box} />}
        </svg>
        {action && <HitMark action={action} viewport={viewport} />}
      </Fit>
      <ul className="tree" aria-label="UI tree" tabIndex={0} data-scrolls onMouseLeave={() => setPointed(undefined)}>
        {outline}
      </ul>
    </>
  );
}

function rowsOf(node: UiNode, depth: number): Row[] {
  return [{ node, depth }, ...(node.children ?? []).flatMap((child) => rowsOf(child, depth + 1))];
}

function Box({ node, viewport }: { node: UiNode; viewport: Size }): ReactNode {
  const { box, role, name, value, children } = node;
  if (hasState(node, 'offscreen')) return null;
  const size = Math.min(box.height * 0.75, Math.max(viewport.width, viewport.height) / 60);
  const words = value || name;
  return (
    <>
      {role !== 'text' && <rect className={hasState(node, 'interactive') ? 'interactive' : undefined} {...box} />}
      {!children?.length && (
        <text x={box.x + size / 4} y={box.y + box.height / 2} fontSize={size}>
          {words.slice(0, Math.ceil(box.width / (size * 0.5)))}
        </text>
      )}
    </>
  );
}

function Line({ node, depth, action, onPoint }: Row & { action?: Action; onPoint: (node: UiNode) => void }): ReactNode {
  const { role, name, value, id, states = [], truncated, box } = node;
  const target = action?.target;
  const hit =
    target?.role === role && target.name === name && Math.hypot(target.box.x - box.x, target.box.y - box.y) < 2;
  const tags = [...states.filter((state) => state !== 'interactive'), ...(truncated ? ['children left out'] : [])];
  return (
    <li aria-level={depth + 1} style={{ '--depth': depth } as CSSProperties} onMouseEnter={() => onPoint(node)}>
      <code className="muted">{role}</code>
      {name && <span>{name}</span>}
      {value !== undefined && <code>= {JSON.stringify(value)}</code>}
      {id && <code className="muted">#{id}</code>}
      {tags.map((tag) => (
        <span key={tag} className="tag">
          {tag}
        </span>
      ))}
      {hit && (
        <span className="tag" data-tone="bad">
          hit
        </span>
      )}
    </li>
  );
}
