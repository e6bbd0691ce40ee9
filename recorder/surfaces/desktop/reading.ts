import { messageOf } from '../../../core/errors.ts';
import type { Size, UiNode } from '../../../core/ui.ts';
import { NoAnswer, type AccessibilityBus } from '../../../tasks/linux-desktop/atspi/bus.ts';
import type { Accessible } from '../../../tasks/linux-desktop/atspi/tree-reader.ts';
import { WindowTrees } from '../../../tasks/linux-desktop/window-trees.ts';
import type { Layout } from './layout.ts';

/** The accessibility trees of a layout's windows. */
export interface Reading {
  /** When it began to be read. */
  t: number;
  layout: Layout;
  /** By window id. */
  trees: Map<string, Accessible>;
  /** Why some windows have no tree, where it is not that their app offers none. */
  problem?: string;
}

/** The one `problem` that an agent can have caused. */
export const APP_HUNG = 'the app hung';

export type ReadTrees = (layout: Layout) => Promise<Pick<Reading, 'trees' | 'problem'>>;

export function noTrees(problem: string): ReadTrees {
  return () => Promise.resolve({ trees: new Map(), problem });
}

/** `activeOnly`: on the user's own screen, other apps are none of the lab's business. */
export function atspiTrees(bus: AccessibilityBus, activeOnly: boolean): ReadTrees {
  const reader = new WindowTrees(bus);
  return async (layout) => {
    const { trees, error } = await reader.read(layout, (pid) => !activeOnly || pid === layout.active?.pid);
    const byId = layout.windows.flatMap(({ id, handle }) => {
      const tree = trees.get(handle);
      return tree ? [[id, tree] as const] : [];
    });
    const problem = error instanceof NoAnswer ? `${APP_HUNG}: ${error.message}` : error && messageOf(error);
    return { trees: new Map(byId), problem };
  };
}

/** One tree of the whole screen. Undefined where there are windows and none of them has a tree. */
export function screenTree({ layout, trees }: Reading, size: Size): UiNode | undefined {
  const shown = layout.windows.filter((window) => window.shown);
  if (shown.length > 0 && trees.size === 0) return undefined;
  const bare = ({ key, children, ...node }: Accessible): UiNode => ({ ...node, children: children?.map(bare) });
  const children = shown.map(({ id, title, box }): UiNode => {
    const tree = trees.get(id);
    return tree ? bare(tree) : { role: 'window', name: title, box, truncated: true };
  });
  return { role: 'application', name: '', box: { x: 0, y: 0, ...size }, children };
}
