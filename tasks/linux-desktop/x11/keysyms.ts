import x11 from 'x11';

const UNICODE_BASE = 0x1000000;

/** DOM key names, each with its keysyms. The first is the one to send. */
const NAMED: Record<string, string[]> = {
  Enter: ['Return', 'KP_Enter', 'Linefeed'],
  Tab: ['Tab', 'ISO_Left_Tab', 'KP_Tab'],
  Backspace: ['BackSpace'],
  Escape: ['Escape'],
  Delete: ['Delete', 'KP_Delete'],
  Insert: ['Insert', 'KP_Insert'],
  Home: ['Home', 'KP_Home'],
  End: ['End', 'KP_End'],
  PageUp: ['Prior', 'KP_Prior'],
  PageDown: ['Next', 'KP_Next'],
  ArrowLeft: ['Left', 'KP_Left'],
  ArrowRight: ['Right', 'KP_Right'],
  ArrowUp: ['Up', 'KP_Up'],
  ArrowDown: ['Down', 'KP_Down'],
  Shift: ['Shift_L', 'Shift_R'],
  Control: ['Control_L', 'Control_R'],
  Alt: ['Alt_L', 'Alt_R', 'Meta_L', 'Meta_R'],
  Meta: ['Super_L', 'Super_R'],
  AltGraph: ['ISO_Level3_Shift', 'Mode_switch'],
  CapsLock: ['Caps_Lock'],
  NumLock: ['Num_Lock'],
  ScrollLock: ['Scroll_Lock'],
  ContextMenu: ['Menu'],
  PrintScreen: ['Print'],
  Pause: ['Pause'],
  ...Object.fromEntries(Array.from({ length: 24 }, (_, index) => [`F${index + 1}`, [`F${index + 1}`]])),
};
export const KEY_NAMES = Object.keys(NAMED);

/** The combining mark that each dead key puts on the next letter. */
const ACCENTS = {
  grave: 0x300,
  acute: 0x301,
  circumflex: 0x302,
  tilde: 0x303,
  macron: 0x304,
  breve: 0x306,
  abovedot: 0x307,
  diaeresis: 0x308,
  abovering: 0x30a,
  doubleacute: 0x30b,
  caron: 0x30c,
  cedilla: 0x327,
  ogonek: 0x328,
};

const codeOf = (name: string): number => x11.keySyms[`XK_${name}`]?.code ?? 0;
const names = new Map(Object.entries(NAMED).flatMap(([key, all]) => all.map((name) => [codeOf(name), key] as const)));
const accents = new Map(Object.entries(ACCENTS).map(([name, mark]) => [codeOf(`dead_${name}`), mark]));
/** Keysyms older than Unicode. The package's description of each starts with its character in brackets. */
const legacy = new Map(
  Object.values(x11.keySyms).flatMap(({ code, description }) => {
    const character = /^\((.)\) /u.exec(description ?? '')?.[1];
    return character ? [[code, character] as const] : [];
  }),
);

export function isKeypad(keysym: number): boolean {
  return keysym >= codeOf('KP_Space') && keysym <= codeOf('KP_Equal');
}

export function isUnicode(keysym: number): boolean {
  return keysym > UNICODE_BASE && keysym <= UNICODE_BASE + 0x10ffff;
}

export function characterOf(keysym: number): string | undefined {
  if (isUnicode(keysym)) return String.fromCodePoint(keysym - UNICODE_BASE);
  if (keysym >= 0x20 && keysym <= 0xff) return String.fromCodePoint(keysym);
  // The keypad's characters are their ASCII codes with high bits set.
  if (isKeypad(keysym) && keysym >= codeOf('KP_Multiply')) return String.fromCodePoint(keysym & 0x7f);
  return legacy.get(keysym);
}

export function accentOf(keysym: number): string | undefined {
  const mark = accents.get(keysym);
  return mark === undefined ? undefined : String.fromCodePoint(mark);
}

export function keyOf(keysym: number): string {
  return names.get(keysym) ?? characterOf(keysym) ?? (accents.has(keysym) ? 'Dead' : 'Unidentified');
}

/** For a DOM key name or one character. */
export function keysymOf(key: string): number | undefined {
  const [point, ...more] = [...key].map((character) => character.codePointAt(0));
  if (point !== undefined && more.length === 0) return point <= 0xff ? point : UNICODE_BASE + point;
  const name = Object.hasOwn(NAMED, key) ? NAMED[key]?.[0] : undefined;
  return name === undefined ? undefined : codeOf(name);
}
