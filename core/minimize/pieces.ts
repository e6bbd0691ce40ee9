import { actionsOf, type Action } from '../actions.ts';
import { byTime, ofType, type EventOf, type RunEvent } from '../events.ts';
import { isFields } from '../json.ts';

type InputEvent = EventOf<'input'>;

/** A recording's inputs, sorted into what can be taken out alone. Actions are numbered from 1. */
export interface Pieces {
  actions: Action[];
  /** Each action alone, or together those that one command to a phone sent. */
  groups: number[][];
  /** For each input, the actions that it serves. One that serves none is a setting, and always stays. */
  serves: Map<number, number[]>;
}

export function piecesOf(events: readonly RunEvent[]): Pieces {
  const actions = actionsOf(events);
  const inputs = ofType(byTime(events), 'input');
  const own = new Map(actions.flatMap(({ inputs }, index) => inputs.map((id) => [id, index + 1] as const)));
  const serves = new Map<number, number[]>();
  const held = new Map<string, { id: number; from: number }[]>();
  const commands: InputEvent[][] = [];
  let last = 0;
  for (const event of inputs) {
    const { id, input, native } = event;
    const action = own.get(id);
    const next = Math.min(last + 1, actions.length);
    last = Math.max(last, action ?? 0);
    const setting = input.kind === 'resize' || input.kind === 'command';
    serves.set(id, setting ? [] : [action ?? ((followsUp(event) && last) || next)]);
    if (input.kind === 'key' && input.phase === 'down') {
      const key = input.key.toLowerCase();
      held.set(key, [...(held.get(key) ?? []), { id, from: action ?? next }]);
    } else if (input.kind === 'key') {
      // A key's release goes with its press, and a modifier with all that was done while it was held.
      const presses = held.get(input.key.toLowerCase()) ?? [];
      held.delete(input.key.toLowerCase());
      for (const press of presses) if (!own.has(press.id)) serves.set(press.id, span(press.from, last));
      if (presses.length > 0)
        serves.set(
          id,
          presses.flatMap((press) => serves.get(press.id) ?? []),
        );
    }
    if (isFields(native) && native.continues === true) commands.at(-1)?.push(event);
    else commands.push([event]);
  }

  const joined = new Set<number>();
  for (const command of commands.filter(({ length }) => length > 1)) {
    const within = command.flatMap(({ id }) => own.get(id) ?? []);
    if (within.length === 0) continue;
    const all = span(Math.min(...within), Math.max(...within));
    for (const { id } of command) serves.set(id, all);
    for (const number of all.slice(1)) joined.add(number);
  }
  const groups: number[][] = [];
  for (let number = 1; number <= actions.length; number++)
    if (joined.has(number)) groups.at(-1)?.push(number);
    else groups.push([number]);
  return { actions, groups, serves };
}

/** Whether an input that is no action finishes the one before it. The others, such as a move, prepare the next. */
function followsUp({ input }: InputEvent): boolean {
  if (input.kind === 'dispatch') return /^(input|change|blur|focusout|keypress|keyup)$/.test(input.event);
  return 'phase' in input && input.phase === 'up';
}

function span(from: number, to: number): number[] {
  return Array.from({ length: Math.max(1, to - from + 1) }, (_, index) => from + index);
}
