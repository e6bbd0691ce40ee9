import type { Protocol } from 'devtools-protocol';
import { notAKey, splitChord } from '../chord.ts';

const MODIFIER_BITS = new Map(Object.entries({ Alt: 1, Control: 2, Meta: 4, Shift: 8 }));
/** Chromium acts on a named key only if it comes with its virtual key code. */
const KEY_CODES = new Map(
  Object.entries({
    Backspace: 8,
    Tab: 9,
    Enter: 13,
    Escape: 27,
    PageUp: 33,
    PageDown: 34,
    End: 35,
    Home: 36,
    ArrowLeft: 37,
    ArrowUp: 38,
    ArrowRight: 39,
    ArrowDown: 40,
    Delete: 46,
  }),
);

/** The press and the release of a chord. */
export function keyEvents(chord: string): Protocol.Input.DispatchKeyEventRequest[] {
  const { held, key } = splitChord(chord);
  const single = [...key].length === 1;
  const code = single ? (/[a-z\d ]/i.test(key) ? key.toUpperCase().charCodeAt(0) : 0) : KEY_CODES.get(key);
  if (code === undefined || held.some((name) => !MODIFIER_BITS.has(name)))
    throw notAKey(chord, [...MODIFIER_BITS.keys(), ...KEY_CODES.keys()]);
  const modifiers = held.reduce((bits, name) => bits | (MODIFIER_BITS.get(name) ?? 0), 0);
  const text = held.some((name) => name !== 'Shift') ? undefined : single ? key : key === 'Enter' ? '\r' : undefined;
  const event = { key, modifiers, windowsVirtualKeyCode: code };
  return [
    { type: text ? 'keyDown' : 'rawKeyDown', text, ...event },
    { type: 'keyUp', ...event },
  ];
}
