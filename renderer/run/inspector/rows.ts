import { contains, type Point } from '../../../core/ui.ts';
import type { OutlineNode, OutlineRow } from '../../snapshot/outline.ts';

export type Side = 'before' | 'after';

/** A row as it is listed. */
export interface Line {
  row: OutlineRow;
  node: OutlineNode;
  /** Undefined where nothing is listed under it. */
  expanded?: boolean;
}

/** The rows of one side or of both that are wanted, with the way down to each, less what is under a closed one. */
export function linesOf(
  rows: OutlineRow[],
  side: Side | 'both',
  wanted: (row: OutlineRow, node: OutlineNode) => boolean,
  closed: ReadonlySet<number>,
): Line[] {
  const kept: Line[] = [];
  let unlisted: Line[] = [];
  for (const row of rows) {
    const node = side === 'both' ? (row.after ?? row.before) : row[side];
    if (!node) continue;
    unlisted = [...unlisted.filter((line) => line.node.depth < node.depth), { row, node }];
    if (wanted(row, node)) kept.push(...unlisted.splice(0));
  }
  let closedAt = Infinity;
  return kept.flatMap((line, index) => {
    const { depth } = line.node;
    if (depth > closedAt) return [];
    const expanded = (kept[index + 1]?.node.depth ?? 0) > depth ? !closed.has(line.row.index) : undefined;
    closedAt = expanded === false ? depth : Infinity;
    return { ...line, expanded };
  });
}

/** The smallest node under a point. Of two of a size, the later, which is inside or over the other. */
export function rowAt(rows: OutlineRow[], side: Side, point: Point): OutlineRow | undefined {
  let best: { row: OutlineRow; area: number } | undefined;
  for (const row of rows) {
    const { box, drawn } = row[side] ?? {};
    const area = box && drawn && contains(box, point) ? box.width * box.height : undefined;
    if (area !== undefined && area <= (best?.area ?? Infinity)) best = { row, area };
  }
  return best?.row;
}
