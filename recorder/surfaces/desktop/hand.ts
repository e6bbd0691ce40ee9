import type { HandInput } from '../../../core/hand.ts';
import type { Input } from '../../../core/input.ts';
import type { Desktop } from './desktop.ts';
import type { InputSender } from './input-sender.ts';
import { NOTCH } from './native.ts';

/** How far a browser says that a wheel's notch scrolls, at the least. */
const BROWSER_NOTCH = 100;

/** Sends a person's inputs to a private display, where they are seen and recorded like any other. */
export function desktopHand(
  desktop: Desktop,
  sender: InputSender,
): (inputs: HandInput[]) => Promise<string | undefined> {
  const turned = { dx: 0, dy: 0 };
  /** A touchpad scrolls a few pixels at a time, and X only by notches. */
  const notches = (axis: 'dx' | 'dy', delta: number): number => {
    const whole = Math.trunc((turned[axis] + delta) / BROWSER_NOTCH);
    turned[axis] += delta - whole * BROWSER_NOTCH;
    return whole * NOTCH;
  };
  const inputsOf = (input: HandInput): Input[] => {
    switch (input.kind) {
      case 'pointer':
      case 'text':
        return [input];
      case 'wheel':
        return [{ ...input, dx: notches('dx', input.dx), dy: notches('dy', input.dy) }];
      case 'press': {
        // The person's keyboard may need Shift for a sign where the display's does not.
        const { key, text, modifiers } = input.text === undefined ? input : { ...input, modifiers: undefined };
        return (['down', 'up'] as const).map((phase) => ({ kind: 'key', phase, key, text, modifiers }));
      }
      default:
        return [];
    }
  };
  return async (inputs) => {
    await desktop.worker();
    for (const input of inputs.flatMap(inputsOf)) {
      const problem = await sender.deliver({ input, via: 'device' });
      if (problem) return problem;
    }
    return undefined;
  };
}
