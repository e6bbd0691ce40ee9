import { ofType } from '../../core/events.ts';
import type { ToolCall } from '../../core/model.ts';
import type { Step } from '../../core/steps.ts';
import { isFields, type Fields } from '../../core/json.ts';
import { findJson, valuesOf } from './json.ts';
import { verbOf } from './verbs.ts';

/** One thing that the model asked for. A reply, or a single tool call, may hold several. */
export interface Call {
  name: string;
  args: Fields;
  /** The id of the event that holds it. */
  event: number;
  /** The tool call that it came in, unless it was written in the reply's text. */
  toolCall?: ToolCall;
}

type Bare = Pick<Call, 'name' | 'args'>;

const BATCH_FIELDS = ['actions', 'action', 'next_action', 'tool_calls', 'tool_call', 'commands', 'function'];
const NAME_FIELDS = ['action', 'action_type', 'method', 'tool', 'tool_name', 'function', 'command', 'op'];
/** Plain data has these fields too, so they name a call only with a known verb or beside its arguments. */
const WEAK_NAME_FIELDS = ['type', 'name'];
const ARGUMENT_FIELDS = ['arguments', 'args', 'parameters', 'params', 'input', 'action_input'];
const MAX_DEPTH = 6;

/** The calls in a step's reply; failing that, those that the agent was seen to make. */
export function callsOf({ response, events }: Step): Call[] {
  const reply = response?.reply;
  if (response && reply) {
    const event = response.id;
    if (reply.toolCalls.length > 0) return reply.toolCalls.flatMap((toolCall) => fromToolCall(toolCall, event));
    const written = unpack(findJson(reply.text), false, 0);
    if (written.length > 0) return written.map((call) => ({ ...call, event }));
  }
  return ofType(events, 'tool.call').flatMap(({ call, id }) => fromToolCall(call, id));
}

function fromToolCall(toolCall: ToolCall, event: number): Call[] {
  const parsed = findJson(toolCall.arguments);
  const args = isFields(parsed) ? parsed : {};
  // A tool such as `computer` says what to do in its arguments.
  const inner = verbOf(toolCall.name) === 'unknown' ? unpack(args, false, 0) : [];
  return (inner.length > 0 ? inner : [{ name: toolCall.name, args }]).map((call) => ({ ...call, event, toolCall }));
}

/** `expected`: the value sits where calls go, so it is one even under a name that means nothing to us. */
function unpack(value: unknown, expected: boolean, depth: number): Bare[] {
  if (depth > MAX_DEPTH) return [];
  if (Array.isArray(value)) return value.flatMap((item) => unpack(item, expected, depth + 1));
  if (!isFields(value)) return [];

  const batch = valuesOf(value, BATCH_FIELDS).find((field) => typeof field === 'object');
  if (batch) return unpack(batch, true, depth + 1);

  const nested = valuesOf(value, ARGUMENT_FIELDS)
    .map((field) => (typeof field === 'string' ? findJson(field) : field))
    .find(isFields);
  const entries = Object.entries(value).filter(([, field]) => field !== null);
  for (const field of [...NAME_FIELDS, ...WEAK_NAME_FIELDS]) {
    const [name] = valuesOf(value, [field]);
    if (typeof name !== 'string' || name.length > 60) continue;
    if (WEAK_NAME_FIELDS.includes(field) && !expected && !nested && verbOf(name) === 'unknown') continue;
    return [{ name, args: nested ?? Object.fromEntries(entries.filter(([key]) => key !== field)) }];
  }

  // `{ click: { index: 7 } }`
  return entries.flatMap(([name, args]) =>
    isFields(args) && (expected || (entries.length === 1 && verbOf(name) !== 'unknown')) ? [{ name, args }] : [],
  );
}
