import { diffArrays } from 'diff';
import { describeElement, hasState, type Box, type UiNode } from '../../core/ui.ts';

/** A node of a UI tree or of a DOM, in the one form that the inspector shows. An outline is in document order. */
export interface OutlineNode {
  depth: number;
  /** The same before and after, if it is the same node. */
  key: string;
  /** A role or a tag. */
  kind: string;
  /** What follows the kind on its line. */
  text: string;
  /** For its mark on the picture. */
  label: string;
  /** Undefined for what takes no space. */
  box?: Box;
  /** Whether it can be picked on the picture. */
  drawn: boolean;
  properties: Record<string, string>;
}

/** A node as it was on either side of an action. */
export interface OutlineRow {
  index: number;
  before?: OutlineNode;
  after?: OutlineNode;
  /** One that has only moved has not changed, or every scroll would change them all. */
  change?: 'added' | 'removed' | 'changed';
}

const DIFF_LIMIT_MS = 500;

export function uiOutline(root: UiNode): OutlineNode[] {
  const nodes: OutlineNode[] = [];
  const visit = (node: UiNode, depth: number): void => {
    const { role, name, value, id, states = [], truncated, box } = node;
    const flags = [...states, ...(truncated ? ['children left out'] : [])];
    const shownFlags = flags.filter((flag) => !['interactive', 'editable'].includes(flag));
    const words = [name, value !== undefined && `= ${JSON.stringify(value)}`, ...shownFlags.map((flag) => `[${flag}]`)];
    const lasting = flags.filter((flag) => flag !== 'offscreen').join(', ');
    const properties = {
      role,
      name,
      ...(value !== undefined && { value }),
      ...(id && { id }),
      ...(lasting && { states: lasting }),
    };
    nodes.push({
      depth,
      key: JSON.stringify([role, id ?? (depth === 0 ? '' : name)]),
      kind: role,
      text: words.filter(Boolean).join(' '),
      label: describeElement(node),
      box,
      drawn: !hasState(node, 'offscreen'),
      properties,
    });
    for (const child of node.children ?? []) visit(child, depth + 1);
  };
  visit(root, 0);
  return nodes;
}

/** Both outlines in one, each in its own order. */
export function mergeOutlines(before: OutlineNode[], after: OutlineNode[]): OutlineRow[] {
  const partners = partnersOf(before, after);
  const kept = new Set(partners.values());
  const rows: Omit<OutlineRow, 'index'>[] = [];
  let next = 0;
  const removeUpToNextKept = (): void => {
    for (let old = before[next]; old && !kept.has(old); old = before[++next])
      rows.push({ before: old, change: 'removed' });
  };
  for (const node of after) {
    removeUpToNextKept();
    const old = partners.get(node);
    if (old) next++;
    const change = !old ? 'added' : changedProperties(old, node).length > 0 ? 'changed' : undefined;
    rows.push({ before: old, after: node, change });
  }
  removeUpToNextKept();
  return rows.map((row, index) => ({ ...row, index }));
}

/** For each node of `after`, the one that it was. */
function partnersOf(before: OutlineNode[], after: OutlineNode[]): Map<OutlineNode, OutlineNode> {
  // A diff's cost grows with the square of what differs, so nodes that cannot have a partner stay out of it.
  const alsoIn = (others: OutlineNode[], nodes: OutlineNode[]): OutlineNode[] => {
    const keys = new Set(others.map(({ key }) => key));
    return nodes.filter(({ key }) => keys.has(key));
  };
  const [olds, news] = [alsoIn(after, before), alsoIn(before, after)];
  const keysOf = (nodes: OutlineNode[]): string[] => nodes.map(({ key }) => key);
  const partners = new Map<OutlineNode, OutlineNode>();
  let [atOld, atNew] = [0, 0];
  for (const { added, removed, count } of diffArrays(keysOf(olds), keysOf(news), { timeout: DIFF_LIMIT_MS }) ?? []) {
    for (let each = 0; each < count && !added && !removed; each++)
      partners.set(news[atNew + each] as OutlineNode, olds[atOld + each] as OutlineNode);
    if (!added) atOld += count;
    if (!removed) atNew += count;
  }
  return partners;
}

export function changedProperties({ properties: old }: OutlineNode, { properties: now }: OutlineNode): string[] {
  return Object.keys({ ...old, ...now }).filter((name) => old[name] !== now[name]);
}
