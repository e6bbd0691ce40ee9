import type { Box, Point, Size } from '../../core/ui.ts';
import { NoAnswer, type AccessibilityBus } from './atspi/bus.ts';
import { TreeReader, type Accessible } from './atspi/tree-reader.ts';
import type { Arrangement, SystemWindow } from './x11/windows.ts';

/** Reads the accessibility tree of each window. */
export class WindowTrees {
  private readonly bus: AccessibilityBus;
  private readonly reader: TreeReader;

  /** `maxText`: how many characters of a field to read. */
  constructor(bus: AccessibilityBus, maxText?: number) {
    this.bus = bus;
    this.reader = new TreeReader(bus, maxText);
  }

  /** The trees by handle. `error`: why some are missing, where it is not that their app offers none. */
  async read(
    layout: Arrangement,
    wanted: (pid: number | undefined) => boolean = () => true,
  ): Promise<{ trees: Map<number, Accessible>; error?: Error }> {
    const trees = new Map<number, Accessible>();
    let error: Error | undefined;
    const failed = (cause: Error): [] => {
      error = cause;
      return [];
    };
    const apps = (await this.bus.apps().catch(failed)).filter(({ pid }) => wanted(pid));
    // Any other error is of an app that has just ended.
    const read = apps.map(({ root }) =>
      this.reader.read(root).catch((cause) => (cause instanceof NoAnswer ? failed(cause) : [])),
    );
    for (const [index, tops] of (await Promise.all(read)).entries()) {
      const own = layout.windows.filter(({ pid }) => pid === apps[index]?.pid);
      place(tops, own.length > 0 ? own : layout.windows, layout, trees);
    }
    return { trees, error };
  }
}

/** AT-SPI calls a message box an alert, which in ARIA is a line of text that asks for no answer. */
function asWindow(top: Accessible): Accessible {
  return top.role === 'alert' ? { ...top, role: 'dialog' } : top;
}

/** AT-SPI does not say which X window a tree is of, so they are paired by title and place. */
function place(tops: Accessible[], windows: SystemWindow[], layout: Arrangement, trees: Map<number, Accessible>): void {
  const pairs = tops
    .flatMap((top) =>
      windows.map((window) => ({ top, window, fit: Number(top.name === window.title) + overlap(top.box, window.box) })),
    )
    .filter(({ window, fit }) => window.shown && fit > 0.6)
    .sort((a, b) => b.fit - a.fit);
  const left = new Set(tops);
  for (const { top, window } of pairs) {
    if (!trees.has(window.handle) && left.delete(top)) trees.set(window.handle, asWindow(top));
  }
  const owner = layout.active && trees.get(layout.active.handle);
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
