import type { ContentPart, Message, Reply, ToolCall, ToolDefinition } from '../../../../core/model.ts';
import { contentOf, roleOf, stopOf, usageOf, type Dialect, type RequestContext, type Written } from './dialect.ts';
import { imageAt } from './image.ts';
import { isFields, parseJson, type Fields } from '../../../../core/json.ts';
import { fields, items, jsonText, number, string } from './json.ts';
import { readFormat } from './openai-chat.ts';

const STOPS = { completed: 'end', max_output_tokens: 'length', content_filter: 'refusal' } as const;
const LAST_EVENT = /^response\.(completed|incomplete|failed)$/;

export const openaiResponses: Dialect = {
  name: 'openai-responses',
  endpoint: /\/responses\/?$/,
  endsStream: (data) => LAST_EVENT.test(string(fields(parseJson(data)).type) ?? ''),

  readRequest(body, context) {
    const input = typeof body.input === 'string' ? [{ role: 'user', content: body.input }] : items(body.input);
    const previous = string(body.previous_response_id);
    const thread = [...(previous ? context.thread(previous) : []), ...input.map((item) => readItem(item, context))];
    // Instructions hold for one request only, so they are no part of the thread.
    const system = string(body.instructions) ? [readItem({ role: 'system', content: body.instructions }, context)] : [];
    const format = fields(fields(body.text).format);
    return {
      model: string(body.model),
      stream: body.stream === true,
      thread,
      prompt: {
        tools: items(body.tools).map(readTool),
        replyFormat: readFormat(format.type, format),
        maxOutputTokens: number(body.max_output_tokens),
        messages: [...system, ...thread],
      },
    };
  },

  readReply(payloads) {
    const response = fields(payloads.findLast((payload) => payload.response)?.response ?? payloads[0]);
    const output = items(response.output).length > 0 ? items(response.output) : streamedOutput(payloads);
    const blocks = (type: string): Fields[] =>
      output.filter((item) => item.type === type).flatMap((item) => [...items(item.summary), ...items(item.content)]);
    const words = (type: string): string[] => blocks(type).map((block) => string(block.text ?? block.refusal) ?? '');
    const toolCalls = output.flatMap((item) => readCall(item) ?? []);
    const ended = response.status === 'in_progress' || response.status === 'queued' ? undefined : response.status;
    const usage = fields(response.usage);
    const reply: Reply = {
      text: words('message').join(''),
      reasoning: words('reasoning').join('\n') || undefined,
      toolCalls,
      stop: blocks('message').some((block) => block.type === 'refusal')
        ? 'refusal'
        : stopOf(fields(response.incomplete_details).reason ?? ended, STOPS, toolCalls.length > 0),
      usage: usageOf([usage.input_tokens], [usage.output_tokens]),
    };
    return { id: string(response.id), reply };
  },

  // A stream repeats each text whole after its fragments, up to four times.
  written(payload) {
    const fragmentOf = `${number(payload.output_index)} ${number(payload.content_index)}`;
    switch (payload.type) {
      case 'response.output_text.delta':
        return [{ path: ['delta'], is: 'text', fragmentOf }];
      case 'response.function_call_arguments.delta':
        return [{ path: ['delta'], is: 'arguments', fragmentOf }];
      case 'response.output_text.done':
        return [{ path: ['text'], is: 'text' }];
      case 'response.function_call_arguments.done':
        return [{ path: ['arguments'], is: 'arguments' }];
      case 'response.content_part.done':
        return fields(payload.part).type === 'output_text' ? [{ path: ['part', 'text'], is: 'text' }] : [];
      default:
        return [
          ...writtenIn(fields(payload.item), ['item']),
          ...items(payload.output).flatMap((item, at) => writtenIn(item, ['output', at])),
          ...items(fields(payload.response).output).flatMap((item, at) => writtenIn(item, ['response', 'output', at])),
        ];
    }
  },
};

function writtenIn(item: Fields, path: Written['path']): Written[] {
  if (item.type === 'function_call') return [{ path: [...path, 'arguments'], is: 'arguments' }];
  if (item.type !== 'message') return [];
  return items(item.content).map((_, at) => ({ path: [...path, 'content', at, 'text'], is: 'text' }));
}

/** For a stream that did not get as far as its summary. */
function streamedOutput(events: Fields[]): Fields[] {
  const output = new Map<unknown, Fields>();
  for (const event of events) {
    const item = output.get(event.output_index);
    const delta = string(event.delta) ?? '';
    if (isFields(event.item)) output.set(event.output_index, event.item);
    else if (event.type === 'response.function_call_arguments.delta')
      output.set(event.output_index, { ...item, arguments: (string(item?.arguments) ?? '') + delta });
    else if (event.type === 'response.output_text.delta') {
      const text = (string(items(item?.content)[0]?.text) ?? '') + delta;
      output.set(event.output_index, { type: 'message', content: [{ text }] });
    }
  }
  return [...output.values()];
}

function readTool(tool: Fields): ToolDefinition {
  const type = string(tool.type) ?? '';
  if (type !== 'function' && type !== 'custom')
    return { name: type.startsWith('computer') ? 'computer' : type, builtin: tool };
  const parameters = tool.parameters ?? undefined;
  return { name: string(tool.name) ?? '', description: string(tool.description), parameters };
}

function readCall(item: Fields): ToolCall | undefined {
  const id = string(item.call_id);
  if (item.type === 'computer_call') {
    const batch = items(item.actions).length > 0;
    return { id, name: 'computer', arguments: jsonText(batch ? { actions: item.actions } : item.action) };
  }
  if (item.type !== 'function_call' && item.type !== 'custom_tool_call') return undefined;
  return { id, name: string(item.name) ?? '', arguments: jsonText(item.arguments ?? item.input ?? '') };
}

function readItem(item: Fields, context: RequestContext): Message {
  const read = (content: unknown): ContentPart[] =>
    contentOf(isFields(content) ? [content] : content, (block) => readBlock(block, context));
  const kind = string(item.type) ?? 'message';
  const call = readCall(item);
  if (call) return { role: 'assistant', parts: [{ type: 'tool-call', ...call }] };
  if (kind.endsWith('_call_output'))
    return { role: 'tool', parts: [{ type: 'tool-result', callId: string(item.call_id), content: read(item.output) }] };
  if (kind === 'message') return { role: roleOf(item.role), parts: read(item.content) };
  return { role: 'assistant', parts: [{ type: 'other', kind }] };
}

function readBlock(block: Fields, context: RequestContext): ContentPart {
  if (block.type === 'input_image' || block.type === 'computer_screenshot') return imageAt(block.image_url, context);
  const text = string(block.text ?? block.refusal);
  return text === undefined ? { type: 'other', kind: string(block.type) ?? 'unknown' } : { type: 'text', text };
}
