import { ofType } from '../core/events.ts';
import { modifierSchema, type Input, type Modifier } from '../core/input.ts';
import { isFields, parseJson, type Fields } from '../core/json.ts';
import { promptSchema } from '../core/model.ts';
import type { Recording } from '../core/recording.ts';
import { pointSchema, type Point, type Size } from '../core/ui.ts';
import { align, type Shown } from '../diagnosis/align/align.ts';
import { readingsOf } from '../diagnosis/align/coordinates.ts';
import type { Intent } from '../diagnosis/intent/intents.ts';
import { textField, valuesOf, wordsOf } from '../diagnosis/intent/json.ts';
import { isSignOff } from '../diagnosis/intent/verbs.ts';
import type { BlobStore } from '../recorder/store/blobs.ts';
import type { RunWriter } from '../recorder/store/run-writer.ts';
import type { DesktopSurface } from '../recorder/surfaces/desktop/desktop-surface.ts';
import { NOTCH } from '../recorder/surfaces/desktop/native.ts';

/** The names that agents' tools use for each DOM key, in lower case and without separators. */
const KEY_NAMES: Record<string, string[]> = {
  Control: ['ctrl', 'controll'],
  Alt: ['option', 'altl'],
  Shift: ['shiftl'],
  Meta: ['cmd', 'command', 'super', 'win', 'windows'],
  Enter: ['return', 'kpenter'],
  Escape: ['esc'],
  Delete: ['del'],
  PageUp: ['pgup', 'prior'],
  PageDown: ['pgdn', 'next'],
  ArrowLeft: ['left'],
  ArrowRight: ['right'],
  ArrowUp: ['up'],
  ArrowDown: ['down'],
  CapsLock: [],
  ' ': ['space'],
  '+': ['plus'],
  '-': ['minus'],
  '=': ['equal'],
};
const DIRECTIONS: Record<string, Point> = {
  up: { x: 0, y: -1 },
  down: { x: 0, y: 1 },
  left: { x: -1, y: 0 },
  right: { x: 1, y: 0 },
};
const USUAL_NOTCHES = 3;

/** Where a surface cannot see input, tells it of what each reply or tool call asks for. */
export function takeInputsFromCalls({ assume }: DesktopSurface, writer: RunWriter, blobs: BlobStore): void {
  if (!assume) return;
  const prompt: Recording['prompt'] = (request) =>
    promptSchema.safeParse(request.prompt && parseJson(blobs.get(request.prompt)?.toString() ?? '')).data;
  const reader = new CallReader();
  let replyHadCalls = false;
  writer.onEvent((event) => {
    // A call that a reply asked for may be seen again on its way to a tool server.
    if (event.type !== 'model.response' && (event.type !== 'tool.call' || replyHadCalls)) return;
    const own = writer.events.filter((each) =>
      event.type === 'tool.call' ? each.type.startsWith('tool.') : each.id === event.id || each.id === event.request,
    );
    const step = align({ instruction: '', events: own, prompt, tree: () => undefined }).steps.at(-1);
    const size = ofType(writer.events, 'snapshot').at(-1)?.viewport;
    if (!step || !size) return;
    if (event.type === 'model.response') replyHadCalls = step.attempts.length > 0;
    for (const intent of step.attempts) {
      const inputs = reader.read(intent, step.shown, size);
      if (inputs) for (const input of inputs) assume(input, event.t);
      else {
        const reason = 'it names no point, text or key in a form that the lab knows';
        writer.emit({ type: 'capture.missing', what: `the input of the call ${JSON.stringify(intent.name)}`, reason });
      }
    }
  });
}

/** Turns calls into inputs. It remembers the pointer, since a call with no point acts where the last one left it. */
export class CallReader {
  private pointer: Point | undefined;

  /** None for a call that sends none; undefined for one that cannot be read. */
  read({ verb, name, args, aim }: Intent, shown: Shown | undefined, size: Size): Input[] | undefined {
    const onScreen = (point: Point | undefined): Point | undefined => point && readingsOf(point, shown, size)[0];
    const words = [...wordsOf(name), ...wordsOf(textField(args, ['button']) ?? '')];
    const [from, aimed] = [this.pointer, onScreen(aim.point)];
    const at = (this.pointer = aimed ?? from);
    switch (verb) {
      case 'click':
        return at && (aimed || !(aim.ref ?? aim.selector)) ? click(at, words, args) : undefined;
      case 'hover':
        return aimed && [{ kind: 'pointer', phase: 'move', ...aimed }];
      case 'drag': {
        const path = pathOf(args, aim.point).flatMap((point) => onScreen(point) ?? []);
        this.pointer = path.at(-1) ?? from;
        return drag(path.length === 1 && from ? [from, ...path] : path);
      }
      case 'scroll':
        return scroll(at ?? { x: size.width / 2, y: size.height / 2 }, words, args);
      case 'type': {
        const [text] = valuesOf(args, ['text', 'content', 'value']);
        if (typeof text !== 'string') return undefined;
        const enter = valuesOf(args, ['press_enter', 'submit']).includes(true) ? chord(['Enter']) : [];
        return [...(aimed ? click(aimed, [], {}) : []), { kind: 'text', text }, ...enter];
      }
      case 'key': {
        const keys = keysOf(valuesOf(args, ['keys', 'key', 'key_comb', 'hotkey', 'text'])[0]);
        return keys.length > 0 ? chord(keys) : undefined;
      }
      default:
        return verb === 'look' || verb === 'wait' || isSignOff(verb) ? [] : undefined;
    }
  }
}

function click(at: Point, words: string[], args: Fields): Input[] {
  const button = (['right', 'middle', 'back', 'forward'] as const).find((name) => words.includes(name)) ?? 'left';
  const times = words.includes('triple') ? 3 : words.includes('double') || words.includes('dblclick') ? 2 : 1;
  const modifiers = modifiersIn(keysOf(valuesOf(args, ['keys', 'modifiers', 'text'])[0]));
  return Array.from({ length: times }, (_, index) =>
    (['down', 'up'] as const).map((phase): Input => ({
      kind: 'pointer',
      phase,
      ...at,
      button,
      count: index + 1,
      modifiers,
    })),
  ).flat();
}

function pathOf(args: Fields, aimed: Point | undefined): Point[] {
  const pointOf = (value: unknown): Point | undefined =>
    pointSchema.safeParse(Array.isArray(value) ? { x: value[0] as unknown, y: value[1] as unknown } : value).data;
  const named = (...prefixes: string[]): unknown[] =>
    prefixes.flatMap((end) => [
      ...valuesOf(args, [end, `${end}_coordinate`, `${end}_point`]),
      valuesOf(args, [`${end}_x`, `${end}_y`]),
    ]);
  const all = Array.isArray(args.path)
    ? args.path
    : [...named('start', 'from'), aimed, ...named('end', 'to', 'destination')];
  return all.flatMap((value) => (isFields(value) || Array.isArray(value) ? (pointOf(value) ?? []) : []));
}

function drag([first, ...rest]: Point[]): Input[] | undefined {
  const last = rest.at(-1);
  if (!first || !last) return undefined;
  return [
    { kind: 'pointer', phase: 'down', ...first, button: 'left', count: 1 },
    ...rest.map((point): Input => ({ kind: 'pointer', phase: 'move', ...point })),
    { kind: 'pointer', phase: 'up', ...last, button: 'left', count: 1 },
  ];
}

function scroll(at: Point, words: string[], args: Fields): Input[] | undefined {
  const numberIn = (...names: string[]): number | undefined =>
    valuesOf(args, names).find((value) => typeof value === 'number');
  const said = [textField(args, ['scroll_direction', 'direction'])?.toLowerCase(), ...words];
  const way = Object.entries(DIRECTIONS).find(([name]) => said.includes(name))?.[1];
  const distance =
    numberIn('magnitude', 'pixels') ?? (numberIn('scroll_amount', 'amount', 'clicks') ?? USUAL_NOTCHES) * NOTCH;
  const dx = way ? way.x * distance : (numberIn('scroll_x', 'delta_x', 'dx') ?? 0);
  const dy = way ? way.y * distance : (numberIn('scroll_y', 'delta_y', 'dy') ?? 0);
  return dx || dy ? [{ kind: 'wheel', ...at, dx, dy }] : undefined;
}

/** From `ctrl+s` or `["CTRL", "S"]`. */
function keysOf(written: unknown): string[] {
  const names = [written]
    .flat()
    .flatMap((each) => (typeof each === 'string' && each ? each.split(/(?<=[^+])\+(?=.)/) : []));
  return names.map((name) => {
    const plain = name.toLowerCase().replace(/(?<=.)[_ ]/g, '');
    const known = Object.entries(KEY_NAMES).find(
      ([key, others]) => key.toLowerCase() === plain || others.includes(plain),
    );
    if (name.length === 1) return names.length > 1 ? plain : name;
    return known?.[0] ?? plain.charAt(0).toUpperCase() + plain.slice(1);
  });
}

function modifiersIn(keys: string[]): Modifier[] | undefined {
  const held = modifierSchema.options.filter((modifier) => keys.includes(modifier));
  return held.length > 0 ? held : undefined;
}

function chord(keys: string[]): Input[] {
  const held = modifiersIn(keys);
  const others = keys.filter((key) => !held?.some((modifier) => modifier === key));
  const modifiers = others.length > 0 ? held : undefined;
  return (others.length > 0 ? others : keys).flatMap((key): Input[] => [
    { kind: 'key', phase: 'down', key, modifiers, text: !modifiers && [...key].length === 1 ? key : undefined },
    { kind: 'key', phase: 'up', key, modifiers },
  ]);
}
