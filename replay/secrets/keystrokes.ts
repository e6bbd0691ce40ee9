import { ofType, type EventOf, type RunEvent } from '../../core/events.ts';
import { isFields } from '../../core/json.ts';
import { HIDDEN } from '../../core/secrets.ts';
import type { Target } from '../../core/ui.ts';
import { isPasswordField } from './passwords.ts';
import type { Retype } from './retype.ts';
import type { Rewriter } from './rewriter.ts';
import type { Secret } from './secret.ts';
import { piecesOf, stretchesOf, textOf } from './typing.ts';

type InputEvent = EventOf<'input'>;

/** When and where some secrets were typed, a piece at a time. */
export interface Typing {
  from: number;
  to: number;
  names: string[];
  fields: Target[];
  /** The ids of the inputs that it had. */
  inputs: number[];
  /** What each step typed of it. */
  pieces: string[];
}

export interface Joined {
  events: RunEvent[];
  typings: Typing[];
  /** For each event that is gone, the one that now stands for it. */
  successors: Map<number, number>;
}

/**
 * Makes one text input of each stretch of keys that types a secret, so that no key, key code or native form spells it.
 * The text is still the real one, to be redacted as any other.
 */
export function joinKeystrokes(events: readonly RunEvent[], redactor: Rewriter): Joined {
  const changed = new Map<number, InputEvent>();
  const successors = new Map<number, number>();
  const typings: Typing[] = [];
  const inputs = ofType(events, 'input');
  const scrubbed: number[] = [];
  for (const stretch of stretchesOf(events)) {
    const { typed, everything } = stretch;
    const text = textOf(stretch);
    const hidden = textOf({ typed: typed.filter(({ target }) => isPasswordField(target)) });
    const found = [text, everything, hidden].flatMap((each) => redactor.text(each).names);
    const [first] = typed;
    const erased = everything !== text && typed.some(({ target }) => isPasswordField(target));
    if (!first || (found.length === 0 && !erased)) continue;
    const commands = stretch.inputs.map((event) => sentTogether(event, inputs));
    const alone = stretch.inputs.length === 1 && first.event.input.kind === 'text';
    if (alone && !needsRetyping(first.event)) continue;

    const retype: Retype = { retype: first.event.input.kind === 'key' ? 'keys' : 'text' };
    const ids = new Set(stretch.inputs.map(({ id }) => id));
    for (const id of ids) if (id !== first.event.id) successors.set(id, first.event.id);
    changed.set(first.event.id, { ...first.event, input: { kind: 'text', text }, native: retype });
    // The rest of a phone's command has to be sent on its own now.
    for (const other of commands.flat())
      if (!ids.has(other.id) && !changed.has(other.id)) changed.set(other.id, { ...other, native: retype });
    scrubbed.push(...stretch.inputs.map(({ t }) => t));
    typings.push({
      from: first.event.t,
      to: stretch.inputs.at(-1)?.t ?? first.event.t,
      names: alone ? [] : [...new Set(found)],
      fields: typed.flatMap(({ target }) => target ?? []),
      inputs: [...ids],
      pieces: piecesOf(stretch, events),
    });
  }
  for (const { id, input } of ofType(events, 'hit')) {
    const successor = successors.get(input);
    if (successor !== undefined) successors.set(id, successor);
  }
  const kept = events.flatMap((event): RunEvent[] => {
    if (successors.has(event.id)) return [];
    const sent =
      event.type === 'agent.observation' && scrubbed.some((t) => t >= event.t - event.durationMs - 1 && t <= event.t);
    return [
      sent && SPELLS.test(event.command) ? { ...event, command: `type ${HIDDEN}` } : (changed.get(event.id) ?? event),
    ];
  });
  return { events: kept, typings, successors };
}

/** The parts of secrets that were typed over several steps. The model's calls hold each part, and never the whole. */
export function partsOf(typings: readonly Typing[], secrets: readonly Secret[]): Secret[] {
  const parts = new Map<string, Secret>();
  for (const { pieces, names } of typings) {
    for (const secret of secrets.filter(({ name }) => names.includes(name))) {
      const { name, value } = secret;
      const start = pieces.join('').indexOf(value);
      let end = -start;
      for (const { length } of start === -1 ? [] : pieces) {
        const [from, to] = [Math.max(0, end), Math.max(0, (end += length))];
        const part = value.slice(from, to);
        if (part.trim() && part !== value && !parts.has(part))
          parts.set(part, { ...secret, name: `${name}|${from}-${to < value.length ? to : ''}`, value: part });
      }
    }
  }
  return [...parts.values()];
}

const SPELLS = /\binput\b|ADB_|\/(keys|value|actions)\b/;

/** A phone's command quotes or spells its text in ways of its own. WebDriverAgent's typing into an element also taps it. */
function needsRetyping({ native }: InputEvent): boolean {
  if (!isFields(native)) return false;
  if (isFields(native.call)) return !String(native.call.route).endsWith('/value');
  return 'script' in native || 'continues' in native;
}

/** The inputs of one command to a phone: the first carries it, and the others continue it. */
function sentTogether(event: InputEvent, inputs: InputEvent[]): InputEvent[] {
  const continues = (at: number): boolean => isFields(inputs[at]?.native) && 'continues' in inputs[at].native;
  let [from, to] = [inputs.indexOf(event), inputs.indexOf(event) + 1];
  while (from > 0 && continues(from)) from--;
  while (continues(to)) to++;
  return inputs.slice(from, to);
}
