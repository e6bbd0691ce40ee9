import { Key } from '@nut-tree-fork/nut-js';

const RENAMED: Record<string, Key> = {
  Control: Key.LeftControl,
  Alt: Key.LeftAlt,
  Shift: Key.LeftShift,
  Meta: process.platform === 'darwin' ? Key.LeftCmd : process.platform === 'win32' ? Key.LeftWin : Key.LeftSuper,
  // Its own Enter is the keypad's.
  Enter: Key.Return,
  ArrowLeft: Key.Left,
  ArrowRight: Key.Right,
  ArrowUp: Key.Up,
  ArrowDown: Key.Down,
  ContextMenu: Key.Menu,
  PrintScreen: Key.Print,
  ' ': Key.Space,
  '`': Key.Grave,
  '-': Key.Minus,
  '=': Key.Equal,
  '+': Key.Add,
  '[': Key.LeftBracket,
  ']': Key.RightBracket,
  '\\': Key.Backslash,
  ';': Key.Semicolon,
  "'": Key.Quote,
  ',': Key.Comma,
  '.': Key.Period,
  '/': Key.Slash,
};

/** nut-js's key for a DOM key name. */
export function nutKey(key: string): Key | undefined {
  const name = /^\d$/.test(key) ? `Num${key}` : key.length === 1 ? key.toUpperCase() : key;
  const found: unknown = RENAMED[key] ?? Key[name as keyof typeof Key];
  return typeof found === 'number' ? found : undefined;
}
