import { byTime, ofType, type EventOf, type RunEvent } from './events.ts';
import type { Input, InputOf } from './input.ts';
import type { ActionSummary } from './run.ts';
import { describeElement, type Point, type Target } from './ui.ts';

type InputEvent = EventOf<'input'>;

/** A whole gesture: a click with its press and release, a typed string with all its keys. */
export interface Action {
  /** `click`, `drag`, `scroll`, `type`, `key`, `select`, `navigate`, … */
  type: string;
  text?: string;
  /** The element that really got it. */
  target?: Target;
  point?: Point;
  /** Where a drag ended. */
  to?: Point;
  /** How far a wheel was turned. */
  delta?: Point;
  button?: string;
  count?: number;
  window?: string;
  via: InputEvent['via'];
  start: number;
  end: number;
  /** The ids of its `input` events, not counting the moves and focusing that led up to it. */
  inputs: number[];
}

/** A pointer that wanders less than this between press and release has clicked. */
export const DRAG_PX = 8;
const SCROLL_GAP_MS = 300;
const MODIFIER_KEYS = new Set(['Control', 'Alt', 'AltGraph', 'Shift', 'Meta', 'CapsLock']);

/** Joins a run's inputs into gestures. A model or tool call ends a gesture, so none spans two steps. */
export function actionsOf(events: readonly RunEvent[]): Action[] {
  const hits = new Map(ofType(events, 'hit').map((hit) => [hit.input, hit]));
  const joiner = new Joiner();
  for (const event of byTime(events)) {
    if (event.type === 'input') joiner.add(event, hits.get(event.id));
    else if (event.type === 'model.request' || event.type === 'tool.call') joiner.cut();
  }
  return joiner.actions;
}

class Joiner {
  readonly actions: Action[] = [];
  /** The last action, while more inputs may still join it. */
  private open: Action | undefined;
  private pressed: Action | undefined;

  cut(): void {
    this.open = undefined;
  }

  add(event: InputEvent, hit: EventOf<'hit'> | undefined): void {
    const { input, via, t } = event;
    const window = hit?.window ?? event.window;
    const base: Action = { type: '', target: hit?.target, window, via, start: t, end: t, inputs: [event.id] };
    if (input.kind === 'pointer') this.pointer(input, base);
    else if (input.kind === 'key') this.key(input, base);
    else if (input.kind === 'text') this.type(input.text, base);
    else if (input.kind === 'wheel') this.wheel(input, base);
    else if (input.kind === 'scroll-to' && !input.reveal && this.continues('scroll', base)) this.extend(base);
    else {
      const whole = wholeGesture(input);
      if (whole) this.whole({ ...base, ...whole });
    }
  }

  private whole(action: Action): void {
    const { open } = this;
    // A script chooses an option, then says so with one event after another.
    const restated =
      action.type === 'select' && open?.type === 'select' && open.text === action.text && sameTarget(open, action);
    if (restated) this.extend(action);
    else this.begin(action);
  }

  private pointer(input: InputOf<'pointer'>, base: Action): void {
    const point = { x: input.x, y: input.y };
    if (input.phase === 'down') {
      const { open } = this;
      const count = input.count ?? 1;
      if (count > 1 && open?.type === 'click' && open.count === count - 1 && !apart(open.point, point)) {
        open.count = count;
        this.extend(base);
      } else this.begin({ ...base, type: 'click', point, button: input.button ?? 'left', count });
      this.pressed = this.open;
    } else if (this.pressed) {
      const { pressed } = this;
      this.extend(base, pressed);
      if (apart(pressed.point, point)) Object.assign(pressed, { type: 'drag', to: point });
      if (input.phase === 'up') this.pressed = undefined;
    }
  }

  private key(input: InputOf<'key'>, base: Action): void {
    if (MODIFIER_KEYS.has(input.key)) return;
    if (input.phase === 'up') {
      if (this.open?.type === 'type' || this.open?.type === 'key') this.extend(base);
      return;
    }
    const modifiers = input.modifiers ?? [];
    const chord = modifiers.some((modifier) => modifier !== 'Shift');
    if (!chord && input.text && !/\p{Cc}/u.test(input.text)) this.type(input.text, base);
    // Some drivers press a character key with no text, then send its character apart.
    else if (!chord && !input.text && [...input.key].length <= 1) return;
    else this.begin({ ...base, type: 'key', text: [...modifiers, input.key].join('+') });
  }

  private type(text: string, base: Action): void {
    const { open } = this;
    if (open?.type === 'key' && /^\p{Cc}$/u.test(text)) this.extend(base);
    else if (open?.type === 'type' && open.via === base.via && sameTarget(open, base)) {
      open.text = (open.text ?? '') + text;
      this.extend(base);
    } else this.begin({ ...base, type: 'type', text });
  }

  private wheel({ x, y, dx, dy }: InputOf<'wheel'>, base: Action): void {
    const delta = this.open?.delta;
    if (delta && this.continues('scroll', base) && delta.x * dx >= 0 && delta.y * dy >= 0) {
      delta.x += dx;
      delta.y += dy;
      this.extend(base);
    } else this.begin({ ...base, type: 'scroll', point: { x, y }, delta: { x: dx, y: dy } });
  }

  private continues(type: string, base: Action): boolean {
    return this.open?.type === type && this.open.via === base.via && base.start - this.open.end < SCROLL_GAP_MS;
  }

  private begin(action: Action): void {
    this.actions.push(action);
    this.open = action;
  }

  private extend(base: Action, action = this.open): void {
    if (!action) return;
    action.inputs.push(...base.inputs);
    action.end = base.end;
  }
}

/** The gesture that one input makes alone; undefined for those that only prepare or follow up another. */
function wholeGesture(input: Input): Pick<Action, 'type' | 'text'> | undefined {
  switch (input.kind) {
    case 'activate':
      return { type: 'click' };
    case 'submit':
      return { type: 'submit' };
    case 'fill':
      return { type: 'type', text: input.value };
    case 'select':
      return { type: 'select', text: input.labels.join(', ') };
    case 'check':
      return { type: input.checked ? 'check' : 'uncheck' };
    case 'upload':
      return { type: 'upload', text: input.files.join(', ') };
    case 'scroll-to':
      return input.reveal ? undefined : { type: 'scroll' };
    case 'dispatch':
      return input.event === 'keydown' ? { type: 'key', text: String(input.init?.key) } : undefined;
    case 'navigate':
      return { type: 'navigate', text: input.url };
    case 'history':
      return { type: input.delta === 0 ? 'reload' : input.delta < 0 ? 'back' : 'forward' };
    case 'window':
      return input.op === 'focus' ? undefined : { type: `${input.op}-window`, text: input.url };
    case 'dialog':
      return { type: input.accept ? 'accept-dialog' : 'dismiss-dialog', text: input.text };
    case 'launch':
      return { type: 'launch', text: input.app };
    default:
      return undefined;
  }
}

function apart(a: Point | undefined, b: Point): boolean {
  return !a || Math.hypot(a.x - b.x, a.y - b.y) >= DRAG_PX;
}

function sameTarget(a: Action, b: Action): boolean {
  const identity = ({ window, target }: Action): string =>
    JSON.stringify([window, target?.path ?? [target?.role, target?.name, target?.id]]);
  return identity(a) === identity(b);
}

export function summarizeAction({ type, text, target }: Action): ActionSummary {
  return {
    type,
    ...(text !== undefined && { text }),
    ...(target && { target: { role: target.role, name: target.name } }),
  };
}

/** Such as `type "hello" into textbox 'Message'`. */
export function describeAction({ type, text, target }: ActionSummary): string {
  const words = [type];
  if (text !== undefined) words.push(type === 'type' || type === 'select' ? JSON.stringify(text) : text);
  if (target && text !== undefined) words.push(type === 'type' ? 'into' : 'in');
  if (target) words.push(describeElement(target));
  return words.join(' ');
}
