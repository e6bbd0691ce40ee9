// Key presses for a page. Keys go by the DOM's names.
import type { Tab } from './tab.ts';

interface WebKey {
  key: string;
  code?: string;
  windowsVirtualKeyCode?: number;
  text?: string;
  commands?: string[];
}
/** A key of a US keyboard: its place, its number, and its signs without and with Shift. */
type PrintingKey = [code: string, number: number, signs: string];

const CONTROL = 2;
const SHIFT = 8;
const MODIFIERS: Record<string, number> = { Alt: 1, Control: CONTROL, Meta: 4, Shift: SHIFT };
const PRINTING: PrintingKey[] = [
  ['Space', 32, '  '],
  ['Comma', 188, ',<'],
  ['Period', 190, '.>'],
  ['Backquote', 192, '`~'],
  ['Minus', 189, '-_'],
  ['Equal', 187, '=+'],
  ['BracketLeft', 219, '[{'],
  ['BracketRight', 221, ']}'],
  ['Backslash', 220, '\\|'],
  ['Semicolon', 186, ';:'],
  ['Quote', 222, '\'"'],
  ['Slash', 191, '/?'],
  ...[...'ABCDEFGHIJKLMNOPQRSTUVWXYZ'].map((capital): PrintingKey => {
    return [`Key${capital}`, capital.charCodeAt(0), capital.toLowerCase() + capital];
  }),
  ...[...')!@#$%^&*('].map((sign, digit): PrintingKey => [`Digit${digit}`, 48 + digit, digit + sign]),
];
const NUMBERS = new Map(
  Object.entries({
    ...{ Backspace: 8, Tab: 9, Enter: 13, Escape: 27, PageUp: 33, PageDown: 34, End: 35, Home: 36 },
    ...{ ArrowLeft: 37, ArrowUp: 38, ArrowRight: 39, ArrowDown: 40, Delete: 46 },
  }),
);
const ENTER_KEYS = ['\n', 'Select', 'NUMPAD_ENTER', 'Keycode160'];
/** Named outright, since Chromium on macOS does not read them from Control. */
const SHORTCUTS: Record<string, string> = { a: 'selectAll', c: 'copy', x: 'cut', v: 'paste', z: 'undo' };

/** Presses keys together. One that means nothing to a page does nothing. */
export async function pressKeys(tab: Tab, names: string[]): Promise<void> {
  const modifiers = names.reduce((bits, name) => bits | (MODIFIERS[name] ?? 0), 0);
  for (const name of names) {
    const key = webKey(ENTER_KEYS.includes(name) ? 'Enter' : name, modifiers);
    if (key) await strike(tab, key, modifiers);
  }
}

/** Key by key, as `input text` and the keyboard do. */
export async function typeKeys(tab: Tab, text: string): Promise<void> {
  for (const sign of text) await pressKeys(tab, /[A-Z]/.test(sign) ? ['Shift', sign] : [sign === '\t' ? 'Tab' : sign]);
}

function webKey(key: string, modifiers: number): WebKey | undefined {
  const number = NUMBERS.get(key);
  if (number) return { key, code: key, windowsVirtualKeyCode: number, text: key === 'Enter' ? '\r' : undefined };
  if (/^(Copy|Cut|Paste)$/.test(key)) return { key, commands: [key] };
  if ([...key].length > 1) return undefined;
  const [code, windowsVirtualKeyCode, signs] = PRINTING.find((each) => each[2].includes(key)) ?? [];
  const sign = (modifiers & SHIFT && signs?.[1]) || key;
  const shortcut = modifiers === CONTROL ? SHORTCUTS[key] : undefined;
  const text = modifiers & ~SHIFT ? undefined : sign;
  return { key: sign, code, windowsVirtualKeyCode, text, commands: shortcut ? [shortcut] : undefined };
}

async function strike(tab: Tab, { text, commands, ...key }: WebKey, modifiers: number): Promise<void> {
  // Input that a dialog interrupts is lost, as it is on a phone.
  if (tab.dialog) return;
  const { session } = tab;
  const type = text ? 'keyDown' : 'rawKeyDown';
  await tab.answer(
    Promise.all([
      session.send('Input.dispatchKeyEvent', { type, ...key, text, commands, modifiers }),
      session.send('Input.dispatchKeyEvent', { type: 'keyUp', ...key, modifiers }),
    ]),
  );
}
