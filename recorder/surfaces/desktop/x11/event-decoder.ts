import type { Input, InputOf } from '../../../../core/input.ts';
import type { Point } from '../../../../core/ui.ts';
import { modifiersOf, type Keymap } from '../../../../tasks/linux-desktop/x11/keymap.ts';
import { accentOf, characterOf, keyOf } from '../../../../tasks/linux-desktop/x11/keysyms.ts';
import { NOTCH } from '../native.ts';
import { EVENT } from './record.ts';

export const BUTTONS = { left: 1, middle: 2, right: 3, back: 8, forward: 9 } as const;
const WHEEL: Record<number, Point> = { 4: { x: 0, y: -1 }, 5: { x: 0, y: 1 }, 6: { x: -1, y: 0 }, 7: { x: 1, y: 0 } };
/** GTK's limits for a double click. */
const DOUBLE_CLICK = { ms: 400, px: 5 };

type Button = keyof typeof BUTTONS;

/** Turns core key, button and motion events into inputs. */
export class EventDecoder {
  keymap: Keymap;
  /** By the time of a release, the keycode may stand for something else. */
  private readonly pressed = new Map<number, number>();
  private accent = '';
  private lastPress: (Point & { button: Button; t: number; count: number }) | undefined;

  constructor(keymap: Keymap) {
    this.keymap = keymap;
  }

  decode(event: Buffer, t: number): { input: Input; keysym?: number } | undefined {
    const [type, detail] = [event.readUInt8(0) & 0x7f, event.readUInt8(1)];
    const point = { x: event.readInt16LE(20), y: event.readInt16LE(22) };
    const state = event.readUInt16LE(28);
    if (type === EVENT.keyDown || type === EVENT.keyUp) return this.key(type === EVENT.keyDown, detail, state);
    if (type === EVENT.motion) return { input: { kind: 'pointer', phase: 'move', ...point } };
    if (type !== EVENT.buttonDown && type !== EVENT.buttonUp) return undefined;

    const [down, modifiers, turn] = [type === EVENT.buttonDown, modifiersOf(state), WHEEL[detail]];
    if (turn && down) return { input: { kind: 'wheel', ...point, dx: turn.x * NOTCH, dy: turn.y * NOTCH, modifiers } };
    const button = (Object.keys(BUTTONS) as Button[]).find((name) => BUTTONS[name] === detail);
    if (!button) return undefined;
    const count = down ? this.countPress(button, point, t) : this.lastPress?.count;
    return { input: { kind: 'pointer', phase: down ? 'down' : 'up', ...point, button, count, modifiers } };
  }

  private key(down: boolean, keycode: number, state: number): { input: InputOf<'key'>; keysym: number } {
    const keysym = (down ? undefined : this.pressed.get(keycode)) ?? this.keymap.keysymAt(keycode, state);
    const modifiers = modifiersOf(state);
    const chord = modifiers?.some((modifier) => modifier !== 'Shift');
    if (down) this.pressed.set(keycode, keysym);
    else this.pressed.delete(keycode);
    const text = down && !chord ? this.typed(keysym) : undefined;
    return { input: { kind: 'key', phase: down ? 'down' : 'up', key: keyOf(keysym), text, modifiers }, keysym };
  }

  private typed(keysym: number): string | undefined {
    const character = characterOf(keysym);
    const { accent } = this;
    if (character === undefined) {
      if (!['Shift', 'AltGraph'].includes(keyOf(keysym))) this.accent = accentOf(keysym) ?? '';
      return undefined;
    }
    this.accent = '';
    return accent ? (character + accent).normalize() : character;
  }

  private countPress(button: Button, point: Point, t: number): number {
    const last = this.lastPress;
    const again =
      last?.button === button &&
      t - last.t <= DOUBLE_CLICK.ms &&
      Math.hypot(point.x - last.x, point.y - last.y) <= DOUBLE_CLICK.px;
    this.lastPress = { ...point, button, t, count: again ? last.count + 1 : 1 };
    return this.lastPress.count;
  }
}
