import type { Input } from '../../../core/input.ts';
import { hasState, type Point, type Target, type UiNode } from '../../../core/ui.ts';
import { isSystemKey } from '../../taps/adb/keycodes.ts';
import type { Reading } from './reading.ts';

/** A node, then its ancestors. */
type Lineage = [UiNode, ...UiNode[]];

/** Whether an input is one that an element receives. */
export function hasTarget(input: Input): boolean {
  return 'phase' in input ? input.phase === 'down' : input.kind === 'text' || input.kind === 'fill';
}

export function targetOf(input: Input, { tree, overlays }: Pick<Reading, 'tree' | 'overlays'>): Target | undefined {
  if (input.kind === 'pointer') return [tree, ...overlays].map((window) => touched(window, input)).findLast(Boolean);
  if (input.kind !== 'key') return focused(tree);
  return (isSystemKey(input.key) ? undefined : focused(tree)) ?? asTarget([tree]);
}

/** As Android hands a touch out: to the topmost view that takes touches, through any above it that do not. */
function touched(tree: UiNode, { x, y }: Point): Target | undefined {
  const holds = ({ box }: UiNode): boolean =>
    x >= box.x && x < box.x + box.width && y >= box.y && y < box.y + box.height;
  const under = holds(tree) ? lineages(tree).filter(([node]) => holds(node)) : [];
  const found =
    under.findLast(([node]) => hasState(node, 'interactive')) ??
    under.findLast(([node]) => node !== tree && node.name) ??
    under.at(-1);
  return found && asTarget(found);
}

export function focused(tree: UiNode): Target | undefined {
  const found = lineages(tree).findLast(([node]) => hasState(node, 'focused'));
  return found && asTarget(found);
}

export function fieldsOf(tree: UiNode): Target[] {
  return lineages(tree)
    .filter(([node]) => hasState(node, 'editable'))
    .map(asTarget);
}

/** In the order of drawing. */
function lineages(node: UiNode, ancestors: UiNode[] = []): Lineage[] {
  const own: Lineage = [node, ...ancestors];
  return [own, ...(node.children ?? []).flatMap((child) => lineages(child, own))];
}

function asTarget([{ children, truncated, ...element }, ...ancestors]: Lineage): Target {
  const within = ancestors.filter(({ name }) => name).map(({ role, name }) => ({ role, name }));
  return { ...element, ...(within.length > 0 && { within }) };
}
