import { contains, hasState, type Box, type Point, type Target } from '../../../core/ui.ts';
import type { Accessible } from '../../../tasks/linux-desktop/atspi/tree-reader.ts';

/** A node, then its ancestors from the nearest. */
export type Lineage = [Accessible, ...Accessible[]];

const MAX_WITHIN = 4;

export function lineagesOf(node: Accessible | undefined, above: Accessible[] = []): Lineage[] {
  if (!node) return [];
  const own: Lineage = [node, ...above];
  return [own, ...(node.children ?? []).flatMap((child) => lineagesOf(child, own))];
}

export function targetOf([{ key, children, truncated, ...element }, ...above]: Lineage): Target {
  const within = above.filter(({ name }) => name).map(({ role, name }) => ({ role, name }));
  return { ...element, path: [key], within: within.slice(0, MAX_WITHIN) };
}

/** `menu`: the open menu that covers the point. Its items lie outside their parents, so every node is tried. */
export function elementAt(tree: Accessible | undefined, point: Point, menu: Box | undefined): Lineage | undefined {
  const area = ([{ box }]: Lineage): number => box.width * box.height;
  const [smallest] = lineagesOf(tree)
    .filter((lineage) => contains(lineage[0].box, point) && (!menu || inMenu(lineage)))
    .reverse()
    .sort((a, b) => area(a) - area(b));
  if (!smallest || (smallest[0].role !== 'text' && smallest[0].role !== 'img')) return smallest;
  // A button's label or icon stands for the button.
  const control = smallest.findIndex((node) => hasState(node, 'interactive') && contains(node.box, point));
  return control === -1 ? smallest : (smallest.slice(control) as Lineage);
}

export function focusedElement(tree: Accessible | undefined, menuOpen: boolean): Lineage | undefined {
  const all = lineagesOf(tree);
  const chosen = all.findLast(([node]) => menuOpen && node.role.startsWith('menuitem') && hasState(node, 'selected'));
  return chosen ?? all.findLast(([node]) => hasState(node, 'focused'));
}

function inMenu([, ...above]: Lineage): boolean {
  return above.some(({ role }) => /^(menu|menuitem|combobox|listbox)$/.test(role));
}
