import type { EventOf } from '../../core/events.ts';
import type { Recording } from '../../core/recording.ts';
import type { UiNode } from '../../core/ui.ts';

export type Snapshot = EventOf<'snapshot'>;

export interface ScreenNode extends UiNode {
  parent?: ScreenNode;
}

/** A snapshot's elements in document order; undefined where its tree is missing. */
export type Screens = (snapshot: Snapshot | undefined) => ScreenNode[] | undefined;

/** Steps are read in order, so a few trees at a time are enough, however long the run. */
const KEPT = 8;

export function screensOf(recording: Recording): Screens {
  const kept = new Map<Snapshot, ScreenNode[] | undefined>();
  return (snapshot) => {
    if (!snapshot) return undefined;
    if (!kept.has(snapshot)) {
      const tree = recording.tree(snapshot);
      kept.set(snapshot, tree && withParents(tree));
      const [oldest] = kept.keys();
      if (oldest && kept.size > KEPT) kept.delete(oldest);
    }
    return kept.get(snapshot);
  };
}

function withParents(root: UiNode): ScreenNode[] {
  const nodes: ScreenNode[] = [];
  const waiting: ScreenNode[] = [{ ...root }];
  for (let node = waiting.pop(); node; node = waiting.pop()) {
    nodes.push(node);
    for (const child of node.children?.toReversed() ?? []) waiting.push({ ...child, parent: node });
  }
  return nodes;
}

/** The node, then its ancestors. */
export function lineage(node: ScreenNode): ScreenNode[] {
  const line: ScreenNode[] = [];
  for (let next: ScreenNode | undefined = node; next; next = next.parent) line.push(next);
  return line;
}
