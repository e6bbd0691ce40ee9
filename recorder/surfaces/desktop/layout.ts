import { contains, type Box, type Point } from '../../../core/ui.ts';
import type { Arrangement, SystemWindow } from '../../../tasks/linux-desktop/x11/windows.ts';
import type { Sink } from '../../sink.ts';

export interface DesktopWindow extends SystemWindow {
  /** `w1`, `w2`, … */
  id: string;
}

/** The windows at one moment. */
export interface Layout extends Arrangement<DesktopWindow> {
  t: number;
}

export function windowAt({ windows, active, menus }: Layout, point: Point): DesktopWindow | undefined {
  if (menus.some((box) => contains(box, point))) return active;
  return windows.findLast(({ box, shown }) => shown && contains(box, point));
}

/** Keeps every layout of a run, and records windows as they open, take the focus and close. */
export class LayoutLog {
  current: Layout = { t: -Infinity, windows: [], menus: [] };
  onChange = (_layout: Layout): void => {};
  private readonly history: Layout[] = [];
  private readonly ids = new Map<number, string>();
  private readonly sink: Sink;
  private opened = 0;
  private closed = false;

  constructor(sink: Sink) {
    this.sink = sink;
  }

  at(t: number): Layout {
    return this.history.findLast((layout) => layout.t <= t) ?? this.history[0] ?? this.current;
  }

  close(): void {
    this.closed = true;
  }

  add(t: number, found: SystemWindow[], activeHandle: number | undefined, menus: Box[]): void {
    if (this.closed) return;
    const { current: last, sink } = this;
    const windows = found.map((window) => ({ ...window, id: this.ids.get(window.handle) ?? `w${++this.opened}` }));
    const active = windows.find(({ handle }) => handle === activeHandle);
    if (JSON.stringify([windows, active, menus]) === JSON.stringify([last.windows, last.active, last.menus])) return;

    const layout = { t: Math.max(t, last.t), windows, active, menus };
    const report = (change: 'open' | 'focus' | 'close', { id, title, owner }: DesktopWindow): void => {
      const opener = change === 'open' ? windows.find(({ handle }) => handle === owner)?.id : undefined;
      sink.emit({ type: 'window', t: layout.t, window: id, change, title, opener });
    };
    for (const window of last.windows) if (!windows.some(({ id }) => id === window.id)) report('close', window);
    for (const window of windows) if (!this.ids.has(window.handle)) report('open', window);
    if (active && active.id !== last.active?.id) report('focus', active);
    this.ids.clear();
    for (const { handle, id } of windows) this.ids.set(handle, id);
    this.current = layout;
    this.history.push(layout);
    this.onChange(layout);
  }
}
