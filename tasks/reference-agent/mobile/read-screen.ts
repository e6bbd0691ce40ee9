import { contains, flatten, hasState, type Box, type Point, type Size, type UiNode } from '../../../core/ui.ts';
import { KEYBOARD, type Dump } from '../../../core/uiautomator.ts';
import type { Control, Observation } from '../driver.ts';

export interface Screen {
  seen: Observation;
  /** The keyboard and the system's bars. */
  overlays: UiNode[];
}

const isControl = (node: UiNode): boolean => hasState(node, 'interactive') && node.role !== 'document';

/** A dump holds the active window alone, and only as much of it as is in view. */
export function screenOf({ tree, overlays, rotation }: Dump, upright: Size): Screen {
  const nodes = flatten(tree);
  const page = nodes.find(({ role }) => role === 'document');
  const seen: Observation = {
    title: page?.name ?? nodes.find(({ role }) => role === 'text')?.name ?? '',
    location: tree.name,
    size: rotation % 2 === 1 ? { width: upright.height, height: upright.width } : upright,
    controls: [],
    text: [],
    panes: overlays
      .filter(({ name }) => name === KEYBOARD)
      .map(({ name }) => ({ kind: 'window', title: name, text: ['GoBack hides it.'] })),
    busy: nodes.some(({ role }) => role === 'progressbar'),
  };
  const counts = new Map<string, number>();
  let unlabelled: Control | undefined;
  const visit = (node: UiNode, owner?: UiNode): void => {
    const { role, name, value, states = [], box, id } = node;
    if (isControl(node)) {
      // A field that has no label is named by its hint, which can change as it takes the focus.
      const kind = JSON.stringify([role, id ?? name]);
      counts.set(kind, (counts.get(kind) ?? 0) + 1);
      const control = { key: `${kind}${counts.get(kind)}`, role, name, value, states, box };
      seen.controls.push(control);
      unlabelled = name ? undefined : control;
    } else if (role === 'text' && name !== owner?.name) {
      seen.text.push(value ?? name);
      if (unlabelled) unlabelled.beside ??= name;
    }
    for (const child of node.children ?? []) visit(child, isControl(node) ? node : owner);
  };
  visit(tree);
  return { seen, overlays };
}

/** Later views are drawn over earlier ones. One that lies wholly within the control is taken for a part of it. */
export function coverOn({ seen, overlays }: Screen, point: Point, control: Control): string | undefined {
  const overlay = overlays.findLast(({ box }) => contains(box, point));
  if (overlay) return overlay.name === KEYBOARD ? 'the keyboard (GoBack hides it)' : `"${overlay.name}"`;
  const top = seen.controls.findLast(({ box }) => contains(box, point));
  if (!top) return 'another screen';
  const isThere = seen.controls.some(({ key, box }) => key === control.key && contains(box, point));
  if (top.key === control.key || (isThere && top.name === '' && holds(control.box, top.box))) return undefined;
  return `${top.role} "${top.name}"`;
}

function holds(outer: Box, { x, y, width, height }: Box): boolean {
  return contains(outer, { x, y }) && contains(outer, { x: x + width, y: y + height });
}
