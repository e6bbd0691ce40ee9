import { DRAG_PX } from '../../../core/actions.ts';
import type { HandInput, HandInputOf } from '../../../core/hand.ts';
import type { Modifier } from '../../../core/input.ts';
import type { Point, Size } from '../../../core/ui.ts';

/** One thing that a phone can be told to do. */
export type Touch =
  | { kind: 'tap'; at: Point }
  /** A long press too, which goes nowhere. */
  | { kind: 'swipe'; from: Point; to: Point; ms: number }
  | { kind: 'text'; text: string }
  | { kind: 'key'; key: string; modifiers: Modifier[] };

const LONG_PRESS_MS = 500;
const LONGEST_SWIPE_MS = 5000;
const SCROLL_MS = 400;
/** A hand wobbles, and a mirror is smaller than the phone, so a tap may wander by this part of its width. */
const WOBBLE = 0.02;
/** A shorter swipe would be taken for a tap. As a part of the screen's height. */
const SHORTEST_SCROLL = 0.04;
/** The height, in a browser's pixels, that a wheel's distances are taken to be out of. */
const WHEEL_SCREEN = 800;

/** Turns a person's pointer, wheel and keys into whole gestures, since a phone takes one command for each. */
export class Touches {
  private down: HandInputOf<'pointer'> | undefined;
  private turned = { x: 0, y: 0 };

  /** Resolves to the reason where one could not be sent. */
  async send(
    inputs: HandInput[],
    screen: Size,
    sendOne: (touch: Touch) => Promise<string | undefined>,
  ): Promise<string | undefined> {
    for (const touch of this.read(inputs, screen)) {
      const problem = await sendOne(touch);
      if (problem) return problem;
    }
    return undefined;
  }

  read(inputs: HandInput[], screen: Size): Touch[] {
    const touches: Touch[] = [];
    for (const touch of inputs.flatMap((input) => this.touchOf(input, screen) ?? [])) {
      const last = touches.at(-1);
      if (last?.kind === 'text' && touch.kind === 'text') last.text += touch.text;
      else touches.push(touch);
    }
    return touches;
  }

  private touchOf(input: HandInput, screen: Size): Touch | undefined {
    switch (input.kind) {
      case 'pointer':
        return this.finger(input, screen);
      case 'wheel':
        return this.scroll(input, screen);
      case 'text':
        return { ...input };
      case 'press':
        if (input.text !== undefined) return { kind: 'text', text: input.text };
        return { kind: 'key', key: input.key, modifiers: input.modifiers ?? [] };
      default:
        return undefined;
    }
  }

  private finger(input: HandInputOf<'pointer'>, screen: Size): Touch | undefined {
    const { down } = this;
    if (input.phase === 'move' || (input.button ?? 'left') !== 'left') return undefined;
    this.down = input.phase === 'down' ? input : undefined;
    if (!down || input.phase === 'down') return undefined;
    const [from, to] = [onScreen(down, screen), onScreen(input, screen)];
    const ms = Math.round(Math.min(LONGEST_SWIPE_MS, Math.max(1, input.at - down.at)));
    const moved = Math.hypot(to.x - from.x, to.y - from.y) >= Math.max(DRAG_PX, screen.width * WOBBLE);
    return moved || ms >= LONG_PRESS_MS
      ? { kind: 'swipe', from, to: moved ? to : from, ms }
      : { kind: 'tap', at: from };
  }

  private scroll(input: HandInputOf<'wheel'>, screen: Size): Touch | undefined {
    const scale = screen.height / WHEEL_SCREEN;
    this.turned = { x: this.turned.x + input.dx * scale, y: this.turned.y + input.dy * scale };
    const from = onScreen(input, screen);
    const to = onScreen({ x: from.x - this.turned.x, y: from.y - this.turned.y }, screen);
    const shortest = screen.height * SHORTEST_SCROLL;
    if (Math.hypot(this.turned.x, this.turned.y) < shortest) return undefined;
    this.turned = { x: 0, y: 0 };
    return Math.hypot(to.x - from.x, to.y - from.y) < shortest ? undefined : { kind: 'swipe', from, to, ms: SCROLL_MS };
  }
}

function onScreen({ x, y }: Point, { width, height }: Size): Point {
  const within = (value: number, side: number): number => Math.round(Math.min(side - 1, Math.max(0, value)));
  return { x: within(x, width), y: within(y, height) };
}
