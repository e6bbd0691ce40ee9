import { setTimeout as sleep } from 'node:timers/promises';
import { contains, type Point } from '../../../core/ui.ts';
import { AccessibilityBus } from '../../linux-desktop/atspi/bus.ts';
import { WindowTrees } from '../../linux-desktop/window-trees.ts';
import { XConnection } from '../../linux-desktop/x11/connection.ts';
import { findUnmanaged, readWindows, type Arrangement, type SystemWindow } from '../../linux-desktop/x11/windows.ts';
import { ResourceLost, type Connect, type Control, type Driver, type Focus, type Observation } from '../driver.ts';
import type { Guards } from '../guards/guards.ts';
import { belongsTo, chooseWindow } from './own-window.ts';
import { screenshotOf } from './screenshot.ts';
import { observationOf, windowOf } from './sight.ts';
import { StopKey } from './stop-key.ts';
import * as xdotool from './xdotool.ts';

const MAX_FIELD_CHARACTERS = 2_000_000;
const HANDOVER_MS = 300;

export const connectDesktop: Connect = async (guards) => {
  const { DISPLAY: display, DBUS_SESSION_BUS_ADDRESS: session, FAILLAB_INSTRUCTION: instruction = '' } = process.env;
  if (!display || !session)
    throw new Error('This agent drives only a Linux desktop, and needs DISPLAY and DBUS_SESSION_BUS_ADDRESS.');
  const closers: (() => void)[] = [];
  const [x, bus] = await Promise.all([
    XConnection.open({ display }),
    AccessibilityBus.open(session, (close) => closers.push(close)),
    xdotool.check(),
  ]);
  closers.push(() => x.close());
  const window = chooseWindow(await readWindows(x, []), instruction);
  if (!window) throw new Error('The desktop has no window.');
  const trees = new WindowTrees(bus, MAX_FIELD_CHARACTERS);
  return new DesktopDriver({ x, trees, stopKey: await StopKey.watch(x), guards, closers }, window);
};

interface Parts {
  x: XConnection;
  trees: WindowTrees;
  stopKey: StopKey;
  guards: Guards;
  closers: (() => void)[];
}

/** Works in one window. It sees through AT-SPI and the window list, and acts with the real pointer and keyboard. */
class DesktopDriver implements Driver {
  readonly stop: AbortSignal;
  private readonly parts: Parts;
  private window: SystemWindow;

  constructor(parts: Parts, window: SystemWindow) {
    this.parts = parts;
    this.window = window;
    this.stop = parts.stopKey.signal;
  }

  async observe(): Promise<Observation> {
    const layout = await this.layout();
    const { trees, error } = await this.parts.trees.read(layout);
    // A window that closed meanwhile would read as empty.
    await this.checkAlive();
    if (error && !trees.has(this.window.handle)) throw new Error(`The window could not be read: ${error.message}.`);
    return observationOf(this.window, layout, trees, this.parts.x.size);
  }

  screenshot(): Promise<Buffer> {
    return screenshotOf(this.parts.x);
  }

  async refresh({ key }: Control): Promise<Control | undefined> {
    return (await this.observe()).controls.find((control) => control.key === key);
  }

  async coverAt(point: Point, control: Control): Promise<string | undefined> {
    const layout = await this.layout();
    if (layout.menus.some((box) => contains(box, point)))
      return /^(menuitem|cell)/.test(control.role) ? undefined : 'an open menu';
    const top = topAt(point, layout);
    if (!top || top.handle === windowOf(control)) return undefined;
    return top.title ? `the window ${JSON.stringify(top.title)}` : 'a dialog';
  }

  async focus(): Promise<Focus> {
    const [layout, { controls }] = await Promise.all([this.layout(), this.observe()]);
    const { active } = layout;
    return {
      control: controls.findLast((each) => each.states.includes('focused') && windowOf(each) === active?.handle),
      otherWindow: active && !belongsTo(active, this.window, layout) ? active.title : undefined,
    };
  }

  /** AT-SPI is asked only for what is showing, so every control is in view already. */
  reveal(): Promise<void> {
    return Promise.resolve();
  }

  async raise(): Promise<void> {
    let layout = await this.layout();
    // No window has the focus while it passes to a new dialog, which must not be robbed of it.
    if (!layout.active) layout = await sleep(HANDOVER_MS).then(() => this.layout());
    if (!layout.active || !belongsTo(layout.active, this.window, layout)) await xdotool.activate(this.window.handle);
  }

  async click(point: Point): Promise<void> {
    await this.moveWorkTo(point).catch(() => {});
    await xdotool.click(point);
  }

  type(text: string): Promise<void> {
    return xdotool.type(text);
  }

  /** The stop key cannot tell who pressed it, so the lifecycle guard lets go of it while the agent presses keys. */
  press(chord: string): Promise<void> {
    const { guards, stopKey } = this.parts;
    const send = (): Promise<void> => xdotool.press(chord);
    return guards.has('lifecycle-propagation-failure') ? stopKey.releasedFor(send) : stopKey.heardAfter(send);
  }

  scroll(at: Point, by: Point): Promise<void> {
    return xdotool.scroll(at, by);
  }

  async checkAlive(): Promise<void> {
    await this.layout();
  }

  async recover(): Promise<string | undefined> {
    const left = await readWindows(this.parts.x, []).then(chooseWindow, () => undefined);
    if (!left) return undefined;
    this.window = left;
    return `You are now in the window ${JSON.stringify(left.title)}.`;
  }

  close(): void {
    for (const close of this.parts.closers) close();
  }

  /** A click on another window moves the work there. An overlay is no place to work in. */
  private async moveWorkTo(point: Point): Promise<void> {
    const [all, managed] = await Promise.all([this.layout(), readWindows(this.parts.x, [])]);
    if (all.menus.some((box) => contains(box, point))) return;
    const active = managed.windows.find(({ handle }) => handle === topAt(point, all)?.handle);
    if (active) this.window = chooseWindow({ ...managed, active }) ?? active;
  }

  /** Throws once the window to work in is not among them. */
  private async layout(): Promise<Arrangement> {
    const { x } = this.parts;
    const layout = await findUnmanaged(x)
      .then((unmanaged) => readWindows(x, unmanaged))
      .catch((error: unknown) => {
        throw x.client.stream.destroyed ? new ResourceLost('The display is gone.') : error;
      });
    const now = layout.windows.find(({ handle }) => handle === this.window.handle);
    if (!now) throw new ResourceLost(`The window ${JSON.stringify(this.window.title)} has closed.`);
    this.window = now;
    return layout;
  }
}

function topAt(point: Point, { windows }: Arrangement): SystemWindow | undefined {
  return windows.findLast(({ box, shown }) => shown && contains(box, point));
}
