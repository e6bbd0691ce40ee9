import x11 from 'x11';
import { contains, type Box } from '../../../core/ui.ts';
import type { XConnection } from '../../../tasks/linux-desktop/x11/connection.ts';
import { Keymap } from '../../../tasks/linux-desktop/x11/keymap.ts';
import type { Scope } from '../../process/scope.ts';
import { openDisplay } from '../../surfaces/desktop/x11/display.ts';
import type { DesktopReach } from '../../surfaces/reach.ts';
import { until } from '../../waiting.ts';

export interface Notice {
  title: string;
  text: string;
  button: string;
  box(screen: { width: number; height: number }): Box;
  /** `overlay`: above all windows, and never focused. `dialog`: blocks the active window. `window`: takes the focus. */
  kind: 'overlay' | 'dialog' | 'window';
}

const PATIENCE_MS = 5000;
/** Of the font that every X server has. */
const LETTER = { width: 6, height: 16 };
const [PAPER, INK] = [0xf0f0f0, 0x202020];
const [DRAWN, INPUT_ONLY] = [1, 2];
/** Return, Escape and the keypad's Enter. */
const ANSWERING_KEYS = [0xff0d, 0xff1b, 0xff8d];
/** In EWMH, the source whose requests a window manager does not question. */
export const AS_A_PAGER = 2;

/** Shows a window with a message and a button that closes it. It is drawn by X alone, so it has no accessibility tree. */
export async function showNotice({ address, layouts }: DesktopReach, scope: Scope, notice: Notice): Promise<void> {
  let id = 0;
  const shown = (): boolean => layouts.current.windows.some(({ handle, shown }) => handle === id && shown);
  // After the connection has closed, which takes its windows with it.
  scope.defer(async () => void (await until(() => !shown(), PATIENCE_MS)));
  const x = await openDisplay(address, scope);
  const { client } = x;
  const { kind } = notice;
  const { Exposure, ButtonPress, ButtonRelease, KeyPress } = x11.eventMask;
  const box = notice.box(x.size);
  const blocked = kind === 'dialog' ? layouts.current.active : undefined;
  id = client.AllocID();
  client.CreateWindow(id, x.root, box.x, box.y, box.width, box.height, 0, 0, DRAWN, 0, {
    backgroundPixel: PAPER,
    overrideRedirect: Number(kind === 'overlay'),
    eventMask: Exposure | ButtonPress | ButtonRelease | KeyPress,
  });
  await describeWindow(x, id, notice.title, box, blocked?.handle);
  if (blocked) {
    const shield = client.AllocID();
    const eventMask = ButtonPress | ButtonRelease;
    client.CreateWindow(shield, blocked.handle, 0, 0, x.size.width, x.size.height, 0, 0, INPUT_ONLY, 0, { eventMask });
    client.MapWindow(shield);
  }

  const { draw, button } = painter(x, id, box, notice);
  const keymap = await Keymap.read(x);
  client.on('event', ({ name, wid, x: left = 0, y: top = 0, keycode = 0 }) => {
    if (name === 'Expose') draw();
    const pressed = name === 'ButtonRelease' && wid === id && contains(button, { x: left, y: top });
    const answered = name === 'KeyPress' && kind === 'dialog' && ANSWERING_KEYS.includes(keymap.keysymAt(keycode, 0));
    if (pressed || answered) x.close();
  });
  client.MapWindow(id);
  if (!(await until(shown, PATIENCE_MS))) throw new Error('its window was not shown');
  if (kind === 'overlay') return;
  client.SendClientMessage(x.root, id, await x.atom('_NET_ACTIVE_WINDOW'), 32, [AS_A_PAGER, 0, 0]);
  await until(() => layouts.current.active?.handle === id || !shown(), PATIENCE_MS);
}

async function describeWindow(x: XConnection, id: number, title: string, box: Box, owner?: number): Promise<void> {
  const set = async (name: string, type: string, value: string | number[]): Promise<void> => {
    const data = typeof value === 'string' ? Buffer.from(value) : Buffer.from(Uint32Array.from(value).buffer);
    x.client.ChangeProperty(0, id, await x.atom(name), await x.atom(type), typeof value === 'string' ? 8 : 32, data);
  };
  await set('WM_NAME', 'STRING', title);
  await set('WM_CLASS', 'STRING', 'notice\0Notice\0');
  // The first flag says that the user chose the position, so that the window manager keeps to it.
  await set('WM_NORMAL_HINTS', 'WM_SIZE_HINTS', [1, box.x, box.y, ...Array<number>(15).fill(0)]);
  if (owner === undefined) return;
  await set('WM_TRANSIENT_FOR', 'WINDOW', [owner]);
  await set('_NET_WM_WINDOW_TYPE', 'ATOM', [await x.atom('_NET_WM_WINDOW_TYPE_DIALOG')]);
  await set('_NET_WM_STATE', 'ATOM', [await x.atom('_NET_WM_STATE_MODAL')]);
}

/** The text lies above the window's middle, and the button below it. */
function painter({ client }: XConnection, id: number, box: Box, notice: Notice): { draw: () => void; button: Box } {
  const gc = client.AllocID();
  client.CreateGC(gc, id, { foreground: INK, background: PAPER });
  const [middleX, middleY] = [box.width >> 1, box.height >> 1];
  const button = { x: middleX - 40, y: middleY + 16, width: 80, height: 28 };
  const perLine = Math.min(80, Math.floor(box.width / LETTER.width) - 4);
  const lines = notice.text
    .replace(/[^ -ÿ]/gu, '?')
    .match(new RegExp(`\\S.{0,${perLine}}(?=\\s|$)|\\S{${perLine}}`, 'g'));
  const write = (text: string, y: number): void =>
    client.ImageText8(id, gc, middleX - (text.length * LETTER.width) / 2, y, text);
  const draw = (): void => {
    lines?.forEach((line, at) => write(line, middleY - (lines.length - at) * LETTER.height));
    client.PolyRectangle(id, gc, [button.x, button.y, button.width, button.height]);
    write(notice.button, button.y + 18);
  };
  return { draw, button };
}
