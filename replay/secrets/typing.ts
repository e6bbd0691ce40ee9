import { byTime, ofType, type EventOf, type RunEvent } from '../../core/events.ts';
import type { Input } from '../../core/input.ts';
import type { Target } from '../../core/ui.ts';

type InputEvent = EventOf<'input'>;

/** Keys and texts that followed one another, with no click, Tab, Enter or chord between them. */
export interface Stretch {
  /** With the releases, Shifts and Backspaces among them. */
  inputs: InputEvent[];
  /** What each input typed, once Backspace has had its way. */
  typed: { text: string; event: InputEvent; target?: Target }[];
  /** All that was typed, erased or not. */
  everything: string;
}

const SHIFTS = new Set(['Shift', 'AltGraph', 'CapsLock', 'Dead']);
/** A phone is read again this soon after an input. */
const READ_WITHIN_MS = 5000;

export function textOf({ typed }: Pick<Stretch, 'typed'>): string {
  return typed.map(({ text }) => text).join('');
}

export function stretchesOf(events: readonly RunEvent[]): Stretch[] {
  const sorted = byTime(events);
  const fieldOf = fieldFinder(sorted);
  const stretches: Stretch[] = [];
  let open: Stretch | undefined;
  /** Characters that went down as part of a chord. Any other release belongs to the last stretch, however late. */
  const chorded = new Set<string>();
  for (const event of ofType(sorted, 'input')) {
    const { input } = event;
    if (input.kind === 'key' && input.phase === 'up') {
      const erased = input.key === 'Backspace' && open !== undefined;
      if (!chorded.delete(input.key.toLowerCase()) && (isCharacter(input.key) || SHIFTS.has(input.key) || erased))
        stretches.at(-1)?.inputs.push(event);
    } else if (types(input)) {
      if (!open) stretches.push((open = { inputs: [], typed: [], everything: '' }));
      open.inputs.push(event);
      const text = 'text' in input ? input.text : undefined;
      if (text) open.typed.push({ text, event, target: fieldOf(event) });
      open.everything += text ?? '';
    } else if (open && input.kind === 'key' && input.key === 'Backspace' && !isChord(input) && textOf(open)) {
      open.inputs.push(event);
      const last = open.typed.findLast(({ text }) => text);
      if (last) last.text = [...last.text].slice(0, -1).join('');
    } else if (!(input.kind === 'pointer' && input.phase === 'move')) {
      open = undefined;
      if (input.kind === 'key') chorded.add(input.key.toLowerCase());
    }
  }
  return stretches.filter(({ typed }) => typed.length > 0);
}

/** The element that got an input or, where the surface could not tell, the field that it most likely went to. */
export function fieldFinder(sorted: readonly RunEvent[]): (event: InputEvent) => Target | undefined {
  const hits = new Map(ofType(sorted, 'hit').map(({ input, target }) => [input, target]));
  const [values, focuses] = [ofType(sorted, 'value'), ofType(sorted, 'focus')];
  return ({ id, t }) => {
    const hit = hits.get(id);
    if (hit && hit.role !== 'window') return hit;
    const changed = values.find((value) => value.t >= t && value.t < t + READ_WITHIN_MS);
    return changed?.target ?? focuses.findLast((focus) => focus.t <= t)?.target ?? hit;
  };
}

function types(input: Input): boolean {
  if (input.kind === 'text') return !/^\p{Cc}$/u.test(input.text);
  if (input.kind !== 'key' || isChord(input)) return false;
  return input.text ? !/\p{Cc}/u.test(input.text) : isCharacter(input.key) || SHIFTS.has(input.key);
}

function isChord({ modifiers = [] }: { modifiers?: string[] }): boolean {
  return modifiers.some((modifier) => modifier !== 'Shift');
}

function isCharacter(key: string): boolean {
  return [...key].length <= 1 && !/\p{Cc}/u.test(key);
}

/** What was typed in each step. */
export function piecesOf({ typed }: Stretch, events: readonly RunEvent[]): string[] {
  const calls = events.filter(({ type }) => type === 'model.request' || type === 'tool.call');
  const pieces = new Map<number, string>();
  for (const { text, event } of typed) {
    const step = calls.filter(({ t }) => t <= event.t).length;
    pieces.set(step, (pieces.get(step) ?? '') + text);
  }
  return [...pieces.values()];
}
