import { isFields, type Fields } from '../../../core/json.ts';
import { findJson, valuesOf } from '../json.ts';
import { LiteralReader } from '../literals.ts';
import { nameArguments } from '../positional.ts';
import { verbOf } from '../verbs.ts';
import type { Written } from './form.ts';

const BATCH_FIELDS = ['actions', 'action', 'next_action', 'tool_calls', 'tool_call', 'commands', 'command', 'function'];
const NAME_FIELDS = [
  'action',
  'action_type',
  'action_name',
  'next_action',
  'method',
  'tool',
  'tool_name',
  'function',
  'command',
  'cmd',
  'op',
  'operation',
];
/** Plain data has these fields too, so they name a call only with a known verb or beside its arguments. */
const WEAK_NAME_FIELDS = ['type', 'name', 'do', 'verb', 'act', 'kind'];
const ARGUMENT_FIELDS = [
  'arguments',
  'args',
  'parameters',
  'params',
  'param',
  'input',
  'action_input',
  'action_inputs',
  'tool_input',
];
const MAX_DEPTH = 6;
const MAX_NAME = 60;

type ReadCommands = (text: string, marked: boolean) => Written[];

/** The calls in a JSON value, however it nests them. `read` reads one that is written out in a string. */
export function unpack(root: unknown, read: ReadCommands = () => []): Written[] {
  /** `expected`: the value sits where calls go, so it is one even under a name that means nothing to us. */
  function callsIn(value: unknown, expected: boolean, depth: number): Written[] {
    if (depth > MAX_DEPTH) return [];
    if (Array.isArray(value)) return value.flatMap((item) => callsIn(item, expected, depth + 1));
    if (typeof value === 'string') return expected ? inString(value) : [];
    if (!isFields(value)) return [];
    const batch = valuesOf(value, BATCH_FIELDS).find((field) => typeof field === 'object');
    if (batch) return callsIn(batch, true, depth + 1);
    const written = valuesOf(value, NAME_FIELDS).flatMap((name) => (typeof name === 'string' ? inString(name) : []));
    const calls = written.length > 0 ? written : (byNameField(value, expected) ?? byKey(value, expected));
    if (calls.length > 0 || depth > 0) return calls;
    // Under a key that we do not know, it takes a known verb to make calls.
    const inner = Object.values(value).flatMap((field) => (typeof field === 'object' ? [field].flat() : []));
    const nested = inner.filter(isFields).flatMap((field) => byNameField(field, false) ?? []);
    return nested.some(({ name }) => verbOf(name) !== 'unknown') ? nested : [];
  }
  // The reply is JSON all the same, so the call is not marked with a text form.
  const inString = (text: string): Written[] =>
    /[([]| \d/.test(text) ? read(text, /\w\(|\[/.test(text)).map((call) => ({ ...call, form: undefined })) : [];
  return callsIn(root, false, 0);
}

/** `{ action: 'click', index: 7 }` */
function byNameField(value: Fields, expected: boolean): Written[] | undefined {
  const given = valuesOf(value, ARGUMENT_FIELDS).map((field) =>
    typeof field === 'string' && field.includes('{') ? findJson(field) : field,
  );
  const nested = given.find(isFields);
  for (const field of [...NAME_FIELDS, ...WEAK_NAME_FIELDS]) {
    const [name] = valuesOf(value, [field]);
    if (typeof name !== 'string' || name.length > MAX_NAME) continue;
    if (WEAK_NAME_FIELDS.includes(field) && !expected && !nested && verbOf(name) === 'unknown') continue;
    // Midscene puts its target beside the arguments.
    if (nested) return [{ name, args: value.locate ? { locate: value.locate, ...nested } : nested }];
    const named = Object.fromEntries(Object.entries(value).filter(([key, each]) => key !== field && each !== null));
    // Stagehand lists what a method is given, which is never its target.
    const listed = given.find((each) => Array.isArray(each)) ?? [];
    const positional = 'elementId' in named && !/^(type|select|key)$/.test(verbOf(name)) ? [] : listed;
    return [{ name, args: nameArguments(name, { positional, named }) }];
  }
  return undefined;
}

/** `{ click: { index: 7 } }` or `{ click: 7 }` */
function byKey(value: Fields, expected: boolean): Written[] {
  const entries = Object.entries(value).filter(([, field]) => field !== null);
  const alone = entries.length === 1;
  return entries.flatMap(([name, args]): Written[] => {
    const verb = verbOf(name);
    if (isFields(args)) return expected || (alone && verb !== 'unknown') ? [{ name, args }] : [];
    if (!alone || typeof args === 'boolean' || verb === 'unknown' || !(expected || verb === 'click')) return [];
    return [{ name, args: nameArguments(name, { positional: [args].flat(), named: {} }) }];
  });
}

/** What a text that opens like JSON, and is not, was meant to say. */
export function readLeniently(text: string): { value: unknown; broken?: string } {
  if (!/^\s*(\[\s*)?\{/.test(text)) return { value: undefined };
  const reader = new LiteralReader(text.trim());
  return { value: reader.value(), broken: reader.fault ?? 'it is not JSON' };
}

/** Arguments that are due as a JSON object. */
export function jsonArguments(text: string): Pick<Written, 'args' | 'broken'> {
  const parsed = findJson(text);
  const { value, broken } = parsed === undefined ? readLeniently(text) : { value: parsed };
  return { args: isFields(value) ? value : {}, ...(broken && { broken }) };
}
