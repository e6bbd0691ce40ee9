import type { Point, Size } from '../../../core/ui.ts';
import { notAKey, splitChord } from '../chord.ts';

/** Android's names for the DOM's keys. */
const KEYS = new Map(
  Object.entries({
    Alt: 'ALT_LEFT',
    Control: 'CTRL_LEFT',
    Meta: 'META_LEFT',
    Shift: 'SHIFT_LEFT',
    Backspace: 'DEL',
    Delete: 'FORWARD_DEL',
    Tab: 'TAB',
    Enter: 'ENTER',
    Escape: 'ESCAPE',
    GoBack: 'BACK',
    GoHome: 'HOME',
    PageUp: 'PAGE_UP',
    PageDown: 'PAGE_DOWN',
    Home: 'MOVE_HOME',
    End: 'MOVE_END',
    ArrowLeft: 'DPAD_LEFT',
    ArrowUp: 'DPAD_UP',
    ArrowRight: 'DPAD_RIGHT',
    ArrowDown: 'DPAD_DOWN',
  }),
);
/** A swipe that starts nearer to an edge is the system's gesture. */
const EDGE = 0.1;
/** Pixels a millisecond: slow enough not to fling. */
const SWIPE_SPEED = 1;

export function keyCommand(chord: string): string {
  const { held, key } = splitChord(chord);
  const codes = [...held, key].map((name) => {
    const code = /^[a-z\d]$/i.test(name) ? name.toUpperCase() : KEYS.get(name);
    if (!code) throw notAKey(chord, KEYS.keys());
    return `KEYCODE_${code}`;
  });
  return `input ${held.length > 0 ? 'keycombination' : 'keyevent'} ${codes.join(' ')}`;
}

/** The text passes through the phone's shell, and then `input` reads `%s` as a space, so a real `%s` is sent in two. */
export function textCommands(text: string): string[] {
  if (/[^\t\n -~]/.test(text)) throw new Error('adb can type only ASCII, so nothing was typed.');
  return text.split(/([\t\n])|(?<=%)(?=s)/).flatMap((piece: string | undefined) => {
    if (!piece) return [];
    if (piece === '\n' || piece === '\t') return keyCommand(piece === '\n' ? 'Enter' : 'Tab');
    return `input text '${piece.replaceAll(' ', '%s').replaceAll("'", "'\\''")}'`;
  });
}

/** Swipes through a point, as many as the distance needs. The finger moves against the scroll. */
export function swipeCommands(at: Point, by: Point, { width, height }: Size): string[] {
  const [axis, length] = by.x === 0 ? (['y', height] as const) : (['x', width] as const);
  const [low, high] = [length * EDGE, length * (1 - EDGE)];
  const count = Math.min(20, Math.ceil(Math.abs(by[axis]) / (length / 2)));
  const travel = Math.max(-length / 2, Math.min(length / 2, by[axis] / count));
  const start = Math.min(high + Math.min(0, travel), Math.max(low + Math.max(0, travel), at[axis]));
  const ends = [start, start - travel].map((place) => ({ ...at, [axis]: Math.round(place) }));
  const duration = Math.max(200, Math.round(Math.abs(travel) / SWIPE_SPEED));
  return Array<string>(count).fill(`input swipe ${ends.map(({ x, y }) => `${x} ${y}`).join(' ')} ${duration}`);
}
