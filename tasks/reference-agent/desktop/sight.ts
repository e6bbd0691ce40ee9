import { hasState, type Box, type Size } from '../../../core/ui.ts';
import type { Accessible } from '../../linux-desktop/atspi/tree-reader.ts';
import type { Arrangement, SystemWindow } from '../../linux-desktop/x11/windows.ts';
import type { Control, Observation, Pane } from '../driver.ts';
import { belongsTo } from './own-window.ts';

const TEXT_ROLES = /^(text|heading|paragraph|status|listitem)$/;

/** One window as the main content, and each of the others as a pane. */
export function observationOf(
  own: SystemWindow,
  layout: Arrangement,
  trees: Map<number, Accessible>,
  size: Size,
): Observation {
  const { title, program } = own;
  const seen: Observation = { title, location: program, size, controls: [], text: [], panes: [], busy: false };

  const read = (window: SystemWindow, pane?: Pane): void => {
    const { text } = pane ?? seen;
    const visit = (node: Accessible, view: Box | undefined, inControl: boolean): void => {
      const { role, name, value, states = [] } = node;
      const isControl = hasState(node, 'interactive');
      if (isControl) {
        const [key, beside] = [`${window.handle} ${node.key}`, name ? undefined : text.at(-1)];
        seen.controls.push({
          key,
          role,
          name,
          beside,
          value: value || undefined,
          states,
          box: clip(node.box, view),
          pane,
        });
      } else if (role === 'progressbar') seen.busy ||= belongsTo(window, own, layout) && isUnderWay(node);
      else if (!inControl && TEXT_ROLES.test(role) && (name || value)) text.push(name || (value ?? ''));
      const inner = hasState(node, 'scrollable') ? clip(node.box, view) : view;
      for (const child of node.children ?? []) visit(child, inner, inControl || isControl);
    };
    const tree = trees.get(window.handle);
    if (tree) visit(tree, undefined, false);
  };

  read(own);
  for (const window of layout.windows.filter(({ handle, shown }) => shown && handle !== own.handle).reverse()) {
    const pane: Pane = { kind: belongsTo(window, own, layout) ? 'dialog' : 'window', title: window.title, text: [] };
    seen.panes.push(pane);
    read(window, pane);
  }
  return seen;
}

/** The handle of the window that a control is in. */
export function windowOf({ key }: Control): number {
  return Number.parseInt(key, 10);
}

/** GTK gives a fraction. */
function isUnderWay({ value }: Accessible): boolean {
  return Number(value) !== 1;
}

/** The part of a box that its scroll area shows. */
function clip(box: Box, view: Box | undefined): Box {
  if (!view) return box;
  const [x, y] = [Math.max(box.x, view.x), Math.max(box.y, view.y)];
  const width = Math.min(box.x + box.width, view.x + view.width) - x;
  const height = Math.min(box.y + box.height, view.y + view.height) - y;
  return width > 0 && height > 0 ? { x, y, width, height } : box;
}
