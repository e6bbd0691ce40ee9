import type { Modifier } from '../../../core/input.ts';
import type { XConnection } from './connection.ts';
import { characterOf, isKeypad, isUnicode, keysymOf } from './keysyms.ts';

/** Bits of an event's state, as every usual layout assigns them. */
export const MASK = { Shift: 1, CapsLock: 2, Control: 4, Alt: 8, NumLock: 16, Meta: 64, AltGraph: 128 };
const GROUP_BITS = 0x6000;
const MODIFIERS: Modifier[] = ['Control', 'Alt', 'Shift', 'Meta'];

export function modifiersOf(state: number): Modifier[] | undefined {
  const held = MODIFIERS.filter((modifier) => state & MASK[modifier]);
  return held.length > 0 ? held : undefined;
}

/** Which keysyms each keycode stands for. */
export class Keymap {
  private readonly rows = new Map<number, number[]>();

  static async read(x: XConnection): Promise<Keymap> {
    const { min_keycode: first, max_keycode: last } = x.display;
    const rows = await x.ask<number[][]>((done) => x.client.GetKeyboardMapping(first, last - first + 1, done));
    const keymap = new Keymap();
    rows.forEach((row, index) => keymap.set(first + index, row));
    return keymap;
  }

  set(keycode: number, keysyms: number[]): void {
    this.rows.set(keycode, keysyms);
  }

  /** Keycodes that stand for nothing. Clients take 8, the lowest, for no key at all. */
  spare(): number[] {
    return [...this.rows].flatMap(([keycode, row]) => (keycode > 8 && !row.some(Boolean) ? [keycode] : []));
  }

  /** A row holds pairs of plain and shifted: for the first layout, for the second, then for AltGr. */
  keysymAt(keycode: number, state: number): number {
    const row = this.rows.get(keycode) ?? [];
    const wanted = state & MASK.AltGraph ? 4 : state & GROUP_BITS ? 2 : 0;
    const column = row[wanted] ? wanted : 0;
    const [first = 0, second = 0] = row.slice(column);
    // The server makes a pair of a letter that stands alone, unless it is a Unicode keysym.
    const [plain, shifted] = second ? [first, second] : isUnicode(first) ? [first, first] : casesOf(first);
    const shift = Boolean(state & MASK.Shift);
    if (state & MASK.NumLock && isKeypad(shifted)) return shift ? plain : shifted;
    const locked = Boolean(state & MASK.CapsLock) && characterOf(plain)?.toUpperCase() === characterOf(shifted);
    return shift !== (locked && characterOf(plain) !== undefined) ? shifted : plain;
  }

  /** The lowest keycode that gives a keysym, or the same character, in this state. */
  find(keysym: number, state: number): number | undefined {
    const character = isKeypad(keysym) ? undefined : characterOf(keysym);
    return [...this.rows.keys()].find((keycode) => {
      const given = this.keysymAt(keycode, state);
      return given === keysym || (character !== undefined && !isKeypad(given) && characterOf(given) === character);
    });
  }
}

function casesOf(keysym: number): [lower: number, upper: number] {
  const character = characterOf(keysym);
  if (character === undefined) return [keysym, keysym];
  const as = (cased: string): number =>
    cased === character || cased.length > 1 ? keysym : (keysymOf(cased) ?? keysym);
  return [as(character.toLowerCase()), as(character.toUpperCase())];
}
