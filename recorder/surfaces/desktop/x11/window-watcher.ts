import x11, { type XEvent } from 'x11';
import type { XConnection } from '../../../../tasks/linux-desktop/x11/connection.ts';
import { readWindows } from '../../../../tasks/linux-desktop/x11/windows.ts';
import type { Sink } from '../../../sink.ts';
import type { LayoutLog } from '../layout.ts';
import { ageOf } from './display.ts';

const WATCHED = ['_NET_CLIENT_LIST_STACKING', '_NET_ACTIVE_WINDOW', '_NET_WM_NAME', 'WM_NAME'];
const RESTACKINGS = new Set(['MapNotify', 'UnmapNotify', 'ConfigureNotify']);

/** Follows the window manager's list of windows, and the menus and overlays that go round it. */
export class WindowWatcher {
  private readonly x: XConnection;
  private readonly log: LayoutLog;
  private readonly sink: Sink;
  /** Mapped windows that the window manager does not manage. */
  private readonly unmanaged = new Set<number>();
  private watched: number[] = [];
  private changedAt: number | undefined;
  private reading = Promise.resolve();

  constructor(x: XConnection, log: LayoutLog, sink: Sink) {
    this.x = x;
    this.log = log;
    this.sink = sink;
  }

  async start(): Promise<void> {
    const { x } = this;
    this.watched = await Promise.all(WATCHED.map((name) => x.atom(name)));
    x.client.on('event', (event) => this.onEvent(event));
    const { PropertyChange, SubstructureNotify } = x11.eventMask;
    x.client.ChangeWindowAttributes(x.root, { eventMask: PropertyChange | SubstructureNotify });
    this.changed(this.sink.now());
    await this.reading;
  }

  /** Resolves once the log holds all that has happened so far. */
  async catchUp(): Promise<void> {
    await this.x.sync();
    await this.reading;
  }

  private onEvent({ name = '', wid, atom = 0, time = 0, overrideRedirect }: XEvent): void {
    if (name === 'MapNotify' && overrideRedirect) this.unmanaged.add(wid);
    if (name === 'UnmapNotify') this.unmanaged.delete(wid);
    if (RESTACKINGS.has(name)) this.changed(this.sink.now());
    else if (name === 'PropertyNotify' && this.watched.includes(atom)) this.changed(this.sink.now() - ageOf(time));
  }

  private changed(t: number): void {
    const queued = this.changedAt !== undefined;
    this.changedAt = t;
    // Reading fails only when the display has gone, which is reported elsewhere.
    if (!queued) this.reading = this.reading.then(() => this.read()).catch(() => {});
  }

  private async read(): Promise<void> {
    const { x, changedAt: t = 0 } = this;
    this.changedAt = undefined;
    const watch = (handle: number): void =>
      x.client.ChangeWindowAttributes(handle, { eventMask: x11.eventMask.PropertyChange });
    const { windows, active, menus } = await readWindows(x, [...this.unmanaged], watch);
    await x.sync();
    this.log.add(t, windows, active?.handle, menus);
  }
}
