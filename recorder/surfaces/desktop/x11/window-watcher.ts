import x11, { type XEvent } from 'x11';
import type { Box } from '../../../../core/ui.ts';
import type { Sink } from '../../../sink.ts';
import type { DesktopWindow, LayoutLog } from '../layout.ts';
import { ageOf, type XConnection } from './connection.ts';

const WATCHED = ['_NET_CLIENT_LIST_STACKING', '_NET_ACTIVE_WINDOW', '_NET_WM_NAME', 'WM_NAME'];
const MENU_TYPES = ['MENU', 'POPUP_MENU', 'DROPDOWN_MENU', 'COMBO'].map((type) => `_NET_WM_WINDOW_TYPE_${type}`);
const RESTACKINGS = new Set(['MapNotify', 'UnmapNotify', 'ConfigureNotify']);
const VIEWABLE = 2;

/** Follows the window manager's list of windows, and the menus that go round it. */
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
    const [handles, [active]] = await Promise.all([
      x.numbers(x.root, '_NET_CLIENT_LIST_STACKING'),
      x.numbers(x.root, '_NET_ACTIVE_WINDOW'),
    ]);
    // A window may close while it is being read.
    const [windows, menus] = await Promise.all([
      Promise.all(handles.map((handle) => this.describe(handle).catch(() => []))),
      Promise.all([...this.unmanaged].map((handle) => this.menuBox(handle).catch(() => []))),
    ]);
    await x.sync();
    this.log.add(t, windows.flat(), active, menus.flat());
  }

  private async describe(handle: number): Promise<Omit<DesktopWindow, 'id'>> {
    const { x } = this;
    x.client.ChangeWindowAttributes(handle, { eventMask: x11.eventMask.PropertyChange });
    const [name, oldName, classes, [pid], [left = 0, right = 0, top = 0, bottom = 0], inner, { mapState }] =
      await Promise.all([
        x.property(handle, '_NET_WM_NAME'),
        x.property(handle, 'WM_NAME'),
        x.property(handle, 'WM_CLASS'),
        x.numbers(handle, '_NET_WM_PID'),
        x.numbers(handle, '_NET_FRAME_EXTENTS'),
        this.boxOf(handle),
        x.ask<{ mapState: number }>((done) => x.client.GetWindowAttributes(handle, done)),
      ]);
    return {
      handle,
      title: name.toString() || oldName.toString('latin1'),
      program: classes.toString('latin1').split('\0')[0] ?? '',
      pid,
      box: {
        x: inner.x - left,
        y: inner.y - top,
        width: inner.width + left + right,
        height: inner.height + top + bottom,
      },
      shown: mapState === VIEWABLE,
    };
  }

  private async menuBox(handle: number): Promise<Box[]> {
    const [types, menuTypes, box] = await Promise.all([
      this.x.numbers(handle, '_NET_WM_WINDOW_TYPE'),
      Promise.all(MENU_TYPES.map((name) => this.x.atom(name))),
      this.boxOf(handle),
    ]);
    return types.some((type) => menuTypes.includes(type)) ? [box] : [];
  }

  private async boxOf(handle: number): Promise<Box> {
    const { x } = this;
    const [{ width, height }, { destX, destY }] = await Promise.all([
      x.ask<{ width: number; height: number }>((done) => x.client.GetGeometry(handle, done)),
      x.ask<{ destX: number; destY: number }>((done) => x.client.TranslateCoordinates(handle, x.root, 0, 0, done)),
    ]);
    return { x: destX, y: destY, width, height };
  }
}
