import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import type { Point } from '../../../core/ui.ts';
import { KEY_NAMES, keysymOf } from '../../linux-desktop/x11/keysyms.ts';
import { notAKey, splitChord } from '../chord.ts';

/** X has only whole notches of the wheel. How far one goes is up to the app; this is the usual figure. */
const NOTCH_PX = 120;
const MAX_NOTCHES = 200;
const WHEEL_BUTTONS = { x: [6, 7], y: [4, 5] } as const;
/** xdotool lends a key to a character that the layout lacks, for no longer than its delay. */
const DELAY_MS = { ascii: 4, other: 150 };

/** Throws if it cannot be run. */
export function check(): Promise<void> {
  return xdotool('version');
}

export function click({ x, y }: Point): Promise<void> {
  return xdotool('mousemove', Math.round(x), Math.round(y), 'click', '--delay', 0, 1);
}

export function type(text: string): Promise<void> {
  // xdotool makes a line feed the Linefeed key, which GTK ignores, and a carriage return Return.
  const keys = text.replace(/\r?\n/g, '\r');
  return xdotool('type', '--delay', /^[ -~\r\t]*$/.test(keys) ? DELAY_MS.ascii : DELAY_MS.other, '--', keys);
}

export async function press(chord: string): Promise<void> {
  const { held, key } = splitChord(chord);
  const keysyms = [...held, key].map(keysymOf);
  if (keysyms.includes(undefined)) throw notAKey(chord, KEY_NAMES);
  await xdotool('key', keysyms.map((keysym) => `0x${keysym?.toString(16)}`).join('+'));
}

export async function scroll(at: Point, by: Point): Promise<void> {
  const turns = (['x', 'y'] as const).flatMap((axis) => {
    if (by[axis] === 0) return [];
    const notches = Math.min(Math.max(1, Math.round(Math.abs(by[axis]) / NOTCH_PX)), MAX_NOTCHES);
    return ['click', '--repeat', notches, '--delay', 5, WHEEL_BUTTONS[axis][by[axis] > 0 ? 1 : 0]];
  });
  await xdotool('mousemove', Math.round(at.x), Math.round(at.y), ...turns);
}

export function activate(window: number): Promise<void> {
  return xdotool('windowactivate', '--sync', window);
}

async function xdotool(...args: (string | number)[]): Promise<void> {
  try {
    // It reads its arguments in the locale's encoding.
    await promisify(execFile)('xdotool', args.map(String), { env: { ...process.env, LC_ALL: 'C.UTF-8' } });
  } catch (error) {
    const { code, stderr = '' } = error as { code?: unknown; stderr?: string };
    const why = code === 'ENOENT' ? 'it is not installed. Run `faillab doctor --fix --all`' : stderr.trim();
    throw new Error(`xdotool, which sends this agent's input, failed: ${why}.`, { cause: error });
  }
}
