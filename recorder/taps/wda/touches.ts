import type { Input } from '../../../core/input.ts';
import type { Box, Point } from '../../../core/ui.ts';
import type { TimedInput } from '../timed-input.ts';

/** The characters that XCTest types as keys. */
const CONTROL_KEYS = new Map(
  Object.entries({ '\n': 'Enter', '\r': 'Enter', '\t': 'Tab', '\b': 'Backspace', '\x1b': 'Escape', '\x7f': 'Delete' }),
);

export function atOnce(...inputs: Input[]): TimedInput[] {
  return inputs.map((input) => ({ input, afterMs: 0 }));
}

export function finger(phase: 'down' | 'move' | 'up', { x, y }: Point, afterMs = 0, count = 1): TimedInput {
  return { input: { kind: 'pointer', phase, x, y, touch: true, ...(count > 1 && { count }) }, afterMs };
}

export function centreOf({ x, y, width, height }: Box): Point {
  return { x: x + width / 2, y: y + height / 2 };
}

export function keyPress(key: string): TimedInput[] {
  return atOnce({ kind: 'key', phase: 'down', key }, { kind: 'key', phase: 'up', key });
}

export function typing(text: string): TimedInput[] {
  return (text.match(/\p{Cc}|\P{Cc}+/gu) ?? []).flatMap((piece) => {
    const key = CONTROL_KEYS.get(piece);
    return key ? keyPress(key) : atOnce({ kind: 'text', text: piece });
  });
}

/** As Objective-C reads a number: a string will do, and anything else is 0. */
export function amount(value: unknown): number {
  return (typeof value === 'number' || typeof value === 'string' ? Number(value) : 0) || 0;
}
