// Recorded inputs as Playwright calls. A click goes to its recorded point and not to an element, since what lay under
// that point is often the failure.
import type { EventOf } from '../../../core/events.ts';
import type { Input, InputOf } from '../../../core/input.ts';
import type { Point, Size, Target } from '../../../core/ui.ts';
import type { NativeInput } from '../../../recorder/surfaces/web/command-watcher.ts';
import type { Source } from './source.ts';

export type InputEvent = EventOf<'input'>;

export interface Gesture {
  inputs: InputEvent[];
  /** Expressions to await. None for an input that needs no call of its own; undefined for one that cannot be sent. */
  calls: string[] | undefined;
}

export interface Setting {
  source: Source;
  /** The variable that holds the input's tab. */
  page: string;
  viewport: Size;
  hit: Target | undefined;
  /** Read from another tool's log, whose inputs stand for that tool's calls, events and all. */
  converted: boolean;
  uploaded: (name: string) => { type: string; base64: string } | undefined;
}

/** Inputs further apart than this are not made one call, so that the pause between them is kept. */
const JOINED_MS = 400;
const MODIFIER_KEY = /^(Control|Alt|AltGraph|Shift|Meta|CapsLock)$/;
const PLAYWRIGHT_KEY =
  /^([ -~]|Enter|Tab|Escape|Backspace|Delete|Insert|Home|End|Page(Up|Down)|Arrow(Up|Down|Left|Right)|F([1-9]|1[0-2]))$/;

/** The gesture that begins with the first of these inputs, all of one tab. */
export function gestureOf(inputs: [InputEvent, ...InputEvent[]], setting: Setting): Gesture {
  const [event] = inputs;
  const { input } = event;
  if (input.kind === 'pointer') return pointer(inputs, input, setting);
  if (input.kind === 'key' || input.kind === 'text') return typing(inputs, setting) ?? key(inputs, setting);
  if (input.kind === 'wheel' && input.modifiers) return exactly(event, setting);
  return { inputs: [event], calls: onWindow(input, setting) ?? onElement(input, setting) };
}

function nativeOf({ native }: InputEvent): NativeInput | undefined {
  return typeof native === 'object' && native !== null && !('retype' in native) ? native : undefined;
}

function exactly(event: InputEvent, { source, page }: Setting): Gesture {
  const native = nativeOf(event);
  const { method, params = {} } = native ?? {};
  const calls = method ? [source.call('send', page, source.value(method), source.value(params))] : native && [];
  return { inputs: [event], calls };
}

const place = ({ x, y }: Point): string => `${Number(x.toFixed(2))}, ${Number(y.toFixed(2))}`;

function pointer(inputs: [InputEvent, ...InputEvent[]], input: InputOf<'pointer'>, setting: Setting): Gesture {
  const { page, source } = setting;
  const [event, next] = inputs;
  const special = input.touch || input.modifiers || input.button === 'back' || input.button === 'forward';
  const countless = input.phase !== 'move' && !(input.button && input.count);
  if ((special || countless) && nativeOf(event)) return exactly(event, setting);
  const move = `${page}.mouse.move(${place(input)})`;
  if (input.phase === 'move') {
    const following = next && next.t - event.t < 100 ? next.input : undefined;
    const passing = following?.kind === 'pointer' && following.phase === 'move' && !input.button;
    const arrives = following && 'x' in following && place(following) === place(input) && !input.button;
    return { inputs: [event], calls: passing || arrives ? [] : [move] };
  }
  const is = (at: number, phase: string, count: number): boolean => {
    const other = inputs[at]?.input;
    if (other?.kind !== 'pointer' || place(other) !== place(input) || other.button !== input.button) return false;
    return other.phase === phase && (other.count ?? 1) === count;
  };
  let clicks = 0;
  while (is(clicks * 2, 'down', clicks + 1) && is(clicks * 2 + 1, 'up', clicks + 1)) clicks++;
  const options = (more: object): string[] =>
    [source.value({ button: input.button === 'left' ? undefined : input.button, ...more })].filter(
      (all) => all !== '{}',
    );
  if (clicks === 0) {
    const press = options({ clickCount: input.count === 1 ? undefined : input.count });
    return { inputs: [event], calls: [move, `${page}.mouse.${input.phase}(${press.join()})`] };
  }
  const held = Math.round((next?.t ?? 0) - event.t);
  const click = options({ clickCount: clicks > 1 ? clicks : undefined, delay: held > JOINED_MS ? held : undefined });
  return {
    inputs: inputs.slice(0, clicks * 2),
    calls: [`${page}.mouse.click(${[place(input), ...click].join(', ')})`],
  };
}

const isChord = ({ modifiers = [] }: InputOf<'key'>): boolean => modifiers.some((modifier) => modifier !== 'Shift');
const isCharacter = (text = ''): boolean => /^\P{Cc}$/u.test(text);

/** What an input types as a key does. An empty text for those that only go with one that types. */
function keyedText(event: InputEvent, next: InputEvent | undefined): string | undefined {
  const { input, native } = event;
  if (input.kind === 'text') {
    const redactedKeys = (native as { retype?: string } | undefined)?.retype === 'keys';
    const character = nativeOf(event)?.method === 'Input.dispatchKeyEvent' && isCharacter(input.text);
    return redactedKeys || character ? input.text : undefined;
  }
  if (input.kind !== 'key') return undefined;
  if (input.phase === 'up' || MODIFIER_KEY.test(input.key)) return '';
  if (isChord(input)) return undefined;
  if (isCharacter(input.text)) return input.text;
  return !input.text && next?.input.kind === 'text' && keyedText(next, undefined) ? '' : undefined;
}

function typing(inputs: InputEvent[], { page, source }: Setting): Gesture | undefined {
  const taken: InputEvent[] = [];
  const typed: { text: string; t: number }[] = [];
  for (const [at, event] of inputs.entries()) {
    const text = keyedText(event, inputs[at + 1]);
    if (text === undefined || event.t - (taken.at(-1) ?? event).t > JOINED_MS) break;
    taken.push(event);
    if (text) typed.push({ text, t: event.t });
    // A release stands alone, so that a gesture starts when its first key does.
    if (typed.length === 0) break;
  }
  if (typed.length === 0) return taken.length > 0 ? { inputs: taken, calls: [] } : undefined;
  const delay = Math.round(((typed.at(-1)?.t ?? 0) - (typed[0]?.t ?? 0)) / typed.length);
  const text = source.text(typed.map((each) => each.text).join(''));
  return { inputs: taken, calls: [`${page}.keyboard.type(${text}${delay >= 20 ? `, { delay: ${delay} }` : ''})`] };
}

/** A key that an agent sends without its code or its character often does nothing, and must do nothing here. */
function key([event, next, third]: [InputEvent, ...InputEvent[]], setting: Setting): Gesture {
  const { page, source } = setting;
  const { input } = event;
  const native = nativeOf(event);
  if (input.kind === 'text' && native?.method !== 'Input.dispatchKeyEvent')
    return { inputs: [event], calls: [`${page}.keyboard.insertText(${source.text(input.text)})`] };
  if (input.kind !== 'key') return exactly(event, setting);
  const character = next?.input.kind === 'text' && next.input.text === '\r' && input.key === 'Enter' ? next : undefined;
  const types = !isChord(input) && (input.key === 'Enter' || isCharacter(input.key));
  const whole = native?.params?.windowsVirtualKeyCode && (!types || input.text || character);
  if (PLAYWRIGHT_KEY.test(input.key) && (!native || whole)) {
    const chord = source.text([...(input.modifiers ?? []), input.key].join('+'));
    return { inputs: character ? [event, character] : [event], calls: [`${page}.keyboard.press(${chord})`] };
  }
  const release = character ? third : next;
  const released = release?.input.kind === 'key' && release.input.phase === 'up' ? release : undefined;
  const sent = [event, character, released].filter((each) => each !== undefined);
  return { inputs: sent, calls: native && sent.flatMap((each) => exactly(each, setting).calls ?? []) };
}

function onWindow(input: Input, { page, source, viewport }: Setting): string[] | undefined {
  const soon = "{ waitUntil: 'commit' }";
  switch (input.kind) {
    case 'wheel':
      return [`${page}.mouse.move(${place(input)})`, `${page}.mouse.wheel(${input.dx}, ${input.dy})`];
    case 'navigate':
      return [`${page}.goto(${source.text(input.url)}, ${soon})`];
    case 'history': {
      const step = `${page}.${input.delta === 0 ? 'reload' : input.delta < 0 ? 'goBack' : 'goForward'}(${soon})`;
      return Array<string>(Math.min(50, Math.ceil(Math.abs(input.delta)) || 1)).fill(step);
    }
    case 'window':
      if (input.op !== 'open') return [`${page}.${input.op === 'close' ? 'close' : 'bringToFront'}()`];
      return (input.url ?? 'about:blank') === 'about:blank'
        ? ['context.newPage()']
        : [`(await context.newPage()).goto(${source.value(input.url)}, ${soon})`];
    case 'resize': {
      const size = { width: input.width || viewport.width, height: input.height || viewport.height };
      return [`${page}.setViewportSize(${source.value(size)})`];
    }
    case 'dialog':
      // Its answer is given before it opens.
      return [];
    default:
      return undefined;
  }
}

function onElement(input: Input, { page, source, hit, uploaded, converted }: Setting): string[] | undefined {
  if (!hit) return undefined;
  const args = (values: unknown[]): string[] =>
    values.filter((each) => each !== undefined).map((each) => source.value(each));
  const { path, role, name } = hit;
  if (converted || !path?.length) {
    const byRole = name && role !== 'generic' && `getByRole(${args([role, { name }]).join(', ')})`;
    const locator = path?.length === 1 ? `locator(${args(path).join()})` : byRole;
    const done = locator && wholeCall(input, source);
    return done ? [`${page}.${locator}.first().${done}`] : undefined;
  }
  const selectors = path.map((each) =>
    each.replace(/^html:nth-of-type\(1\)(?: > (body):nth-of-type\(1\))?/, (_, body) => (body ? 'html > body' : 'html')),
  );
  const call = (method: string, ...values: unknown[]): string[] => [
    `${source.call('byScript', page, ...args(selectors))}.${method}(${args(values).join(', ')})`,
  ];
  switch (input.kind) {
    case 'activate':
      return call('click');
    case 'submit':
      return call('submit', input.direct ? 'submit' : 'requestSubmit');
    case 'fill':
      return call(input.assigned ? 'assignValue' : 'setValue', input.value);
    case 'select':
      return call('choose', input.values);
    case 'check':
      return call('setChecked', input.checked);
    case 'focus':
      return call('focus');
    case 'selection':
      return call('selectText', input.start, input.end);
    case 'scroll-to':
      return call('scrollTo', input.left, input.top);
    case 'dispatch':
      return call('dispatch', input.event, input.init);
    case 'upload': {
      if (input.files.some((file) => /[/\\]/.test(file))) return call('upload', input.files);
      const files = input.files.map((file) => ({ name: file, ...uploaded(file) }));
      return files.every(({ base64 }) => base64 !== undefined) ? call('setFiles', files) : undefined;
    }
    default:
      return undefined;
  }
}

function wholeCall(input: Input, source: Source): string | undefined {
  switch (input.kind) {
    case 'activate':
      return 'click()';
    case 'fill':
      return `fill(${source.text(input.value)})`;
    case 'select':
      return `selectOption(${source.value(input.values.length > 0 ? input.values : input.labels)})`;
    case 'check':
      return `setChecked(${input.checked})`;
    case 'upload':
      return `setInputFiles(${source.value(input.files)})`;
    default:
      return undefined;
  }
}
