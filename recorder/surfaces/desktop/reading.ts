import { messageOf } from '../../../core/errors.ts';
import type { Box, Point, Size, UiNode } from '../../../core/ui.ts';
import { NoAnswer, type AccessibilityBus } from './atspi/bus.ts';
import { TreeReader, type Accessible } from './atspi/tree-reader.ts';
import type { DesktopWindow, Layout } from './layout.ts';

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
  const reader = new TreeReader(bus);
  return async (layout) => {
    const trees = new Map<string, Accessible>();
    let problem: string | undefined;
    const failed = (error: unknown): [] => {
      problem = error instanceof NoAnswer ? `${APP_HUNG}: ${error.message}` : messageOf(error);
      return [];
    };
    const apps = (await bus.apps().catch(failed)).filter(({ pid }) => !activeOnly || pid === layout.active?.pid);
    // Any other error is of an app that has just ended.
    const read = apps.map(({ root }) =>
      reader.read(root).catch((error) => (error instanceof NoAnswer ? failed(error) : [])),
    );
    for (const [index, tops] of (await Promise.all(read)).entries()) {
      const own = layout.windows.filter(({ pid }) => pid === apps[index]?.pid);
      place(tops, own.length > 0 ? own : layout.windows, layout, trees);
    }
    return { trees, problem };
  };
}

/** AT-SPI does not say which X window a tree is of, so they are paired by title and place. */
function place(tops: Accessible[], windows: DesktopWindow[], layout: Layout, trees: Map<string, Accessible>): void {
  const pairs = tops
    .flatMap((top) =>
      windows.map((window) => ({ top, window, fit: Number(top.name === window.title) + overlap(top.box, window.box) })),
    )
    .filter(({ window, fit }) => window.shown && fit > 0.6)
    .sort((a, b) => b.fit - a.fit);
  const left = new Set(tops);
  for (const { top, window } of pairs) {
    if (!trees.has(window.id) && left.delete(top)) trees.set(window.id, top);
  }
  const owner = layout.active && trees.get(layout.active.id);
  const menus = [...left].filter(({ box }) => layout.menus.some((menu) => overlap(box, menu) > 0.6));
  if (owner && menus.length > 0)
    owner.children = [...(owner.children ?? []), ...menus.flatMap((top) => top.children ?? [])];
}

/** From 0, for boxes apart, to 1 for the same box. */
function overlap(a: Box, b: Box): number {
  const shared = (from: keyof Point, side: keyof Size): number =>
    Math.max(0, Math.min(a[from] + a[side], b[from] + b[side]) - Math.max(a[from], b[from]));
  return (shared('x', 'width') * shared('y', 'height')) / Math.max(a.width * a.height, b.width * b.height, 1);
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
