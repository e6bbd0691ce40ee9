import { ofType } from '../../core/events.ts';
import { isFields, type Fields } from '../../core/json.ts';
import type { ToolCall } from '../../core/model.ts';
import type { Step } from '../../core/steps.ts';
import type { Written } from './forms/form.ts';
import { readCommands, readReply } from './forms/list.ts';
import { jsonArguments, unpack } from './forms/json.ts';
import { textField, valuesOf } from './json.ts';
import { managesTabs, verbOf, type Verb } from './verbs.ts';

/** One thing that the model asked for. A reply, or a single tool call, may hold several. */
export interface Call extends Written {
  /** The id of the event that holds it. */
  event: number;
  /** The tool call that it came in, unless it was written in the reply's text. */
  toolCall?: ToolCall;
}

const FIELD_VERBS = new Map<unknown, Verb>([
  ['checkbox', 'click'],
  ['radio', 'click'],
  ['combobox', 'select'],
]);

/** The calls in a step's reply; failing that, those that the agent was seen to make. */
export function callsOf({ response, events }: Step): Call[] {
  const reply = response?.reply;
  if (response && reply) {
    const event = response.id;
    if (reply.toolCalls.length > 0) return reply.toolCalls.flatMap((toolCall) => fromToolCall(toolCall, event));
    const written = readReply(reply.text).flatMap(perField);
    if (written.length > 0) return written.map((call) => ({ ...call, event }));
  }
  return ofType(events, 'tool.call').flatMap(({ call, id }) => fromToolCall(call, id));
}

function fromToolCall(toolCall: ToolCall, event: number): Call[] {
  const { name } = toolCall;
  const { args, broken } = jsonArguments(toolCall.arguments);
  const inner = verbOf(name) === 'unknown' && !managesTabs(name) ? within(args) : [];
  return (inner.length > 0 ? inner : [{ name, args }])
    .flatMap(perField)
    .map((call) => ({ ...call, ...(broken && { broken }), event, toolCall }));
}

/** A tool such as `computer` or `run_code` says what to do in its arguments. */
function within(args: Fields): Written[] {
  const code = textField(args, ['code', 'script']);
  return code === undefined ? unpack(args, readCommands) : readCommands(code);
}

/** A call that fills in a form is one call for each field. */
function perField(call: Written): Written[] {
  const [fields] = valuesOf(call.args, ['fields', 'elements']);
  if (!Array.isArray(fields) || verbOf(call.name) !== 'type') return [call];
  const filled = fields.filter(isFields).filter((field) => 'value' in field || 'text' in field);
  return filled.length > 0 ? filled.map((args) => ({ ...call, args, verb: FIELD_VERBS.get(args.type) })) : [call];
}
