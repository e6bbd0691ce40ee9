import type { WindowAttributes } from 'x11';
import type { Box } from '../../../core/ui.ts';
import type { XConnection } from './connection.ts';

export interface SystemWindow {
  /** The system's own number for it. */
  handle: number;
  title: string;
  program: string;
  pid?: number;
  /** The handle of the window whose dialog it is. */
  owner?: number;
  /** With its frame. */
  box: Box;
  /** Not minimised, nor on another workspace. */
  shown: boolean;
}

export interface Arrangement<W extends SystemWindow = SystemWindow> {
  /** From the bottom of the stack. */
  windows: W[];
  active?: W;
  /** Open menus and drop-down lists. They belong to the active window, and are not windows themselves. */
  menus: Box[];
}

const MENU_TYPES = ['MENU', 'POPUP_MENU', 'DROPDOWN_MENU', 'COMBO'];
/** These follow the pointer, and get out of a click's way. */
const FLEETING_TYPES = ['TOOLTIP', 'DND'];
const VIEWABLE = 2;
const DRAWN = 1;

/**
 * The window manager's windows, and above them the overlays and menus among `unmanaged`.
 * `onFound` hears of each of the former before it is read.
 */
export async function readWindows(
  x: XConnection,
  unmanaged: number[],
  onFound?: (handle: number) => void,
): Promise<Arrangement> {
  const [handles, [active]] = await Promise.all([
    x.numbers(x.root, '_NET_CLIENT_LIST_STACKING'),
    x.numbers(x.root, '_NET_ACTIVE_WINDOW'),
  ]);
  for (const handle of handles) onFound?.(handle);
  // A window may close while it is being read.
  const [managed, others] = await Promise.all([
    Promise.all(handles.map((handle) => describe(x, handle).catch(() => []))),
    Promise.all(unmanaged.map((handle) => classify(x, handle).catch(() => undefined))),
  ]);
  const windows = [...managed.flat(), ...others.flatMap((other) => other?.overlay ?? [])];
  const menus = others.flatMap((other) => other?.menu ?? []);
  return { windows, active: windows.find(({ handle }) => handle === active), menus };
}

/** The windows on screen that go round the window manager, from the bottom of the stack. */
export async function findUnmanaged(x: XConnection): Promise<number[]> {
  const { children } = await x.ask<{ children: number[] }>((done) => x.client.QueryTree(x.root, done));
  const all = await Promise.all(children.map((handle) => attributesOf(x, handle).catch(() => undefined)));
  return children.filter((_, at) => all[at]?.overrideRedirect && all[at].mapState === VIEWABLE);
}

async function classify(x: XConnection, handle: number): Promise<{ menu?: Box; overlay?: SystemWindow }> {
  const [window, types, { klass }] = await Promise.all([
    describe(x, handle),
    x.numbers(handle, '_NET_WM_WINDOW_TYPE'),
    attributesOf(x, handle),
  ]);
  const isOneOf = async (names: string[]): Promise<boolean> => {
    const atoms = await Promise.all(names.map((name) => x.atom(`_NET_WM_WINDOW_TYPE_${name}`)));
    return types.some((type) => atoms.includes(type));
  };
  if (await isOneOf(MENU_TYPES)) return { menu: window.box };
  // Toolkits keep windows for their own use, with no name or off the screen.
  const { box, title } = window;
  const seen = klass === DRAWN && title !== '' && box.x + box.width > 0 && box.y + box.height > 0;
  return seen && !(await isOneOf(FLEETING_TYPES)) && (await takesClicks(x, handle)) ? { overlay: window } : {};
}

async function takesClicks(x: XConnection, handle: number): Promise<boolean> {
  const shape = await x.extension('shape');
  const { rectangles } = await x.ask<{ rectangles: number[][] }>((done) =>
    shape.GetRectangles(handle, shape.Kind.Input, done),
  );
  // An overlay lets clicks through with an input shape that is empty, or a token pixel.
  return rectangles.some(([, , width = 0, height = 0]) => width * height > 1);
}

async function describe(x: XConnection, handle: number): Promise<SystemWindow> {
  const [name, oldName, classes, [pid], [owner], [left = 0, right = 0, top = 0, bottom = 0], inner, { mapState }] =
    await Promise.all([
      x.property(handle, '_NET_WM_NAME'),
      x.property(handle, 'WM_NAME'),
      x.property(handle, 'WM_CLASS'),
      x.numbers(handle, '_NET_WM_PID'),
      x.numbers(handle, 'WM_TRANSIENT_FOR'),
      x.numbers(handle, '_NET_FRAME_EXTENTS'),
      boxOf(x, handle),
      attributesOf(x, handle),
    ]);
  return {
    handle,
    title: name.toString() || oldName.toString('latin1'),
    program: classes.toString('latin1').split('\0')[0] ?? '',
    pid,
    owner,
    box: {
      x: inner.x - left,
      y: inner.y - top,
      width: inner.width + left + right,
      height: inner.height + top + bottom,
    },
    shown: mapState === VIEWABLE,
  };
}

function attributesOf(x: XConnection, handle: number): Promise<WindowAttributes> {
  return x.ask((done) => x.client.GetWindowAttributes(handle, done));
}

async function boxOf(x: XConnection, handle: number): Promise<Box> {
  const [{ width, height }, { destX, destY }] = await Promise.all([
    x.ask<{ width: number; height: number }>((done) => x.client.GetGeometry(handle, done)),
    x.ask<{ destX: number; destY: number }>((done) => x.client.TranslateCoordinates(handle, x.root, 0, 0, done)),
  ]);
  return { x: destX, y: destY, width, height };
}
