import type { ContentPart, Message, Part, ToolCall, ToolDefinition } from '../../../../core/model.ts';
import { contentOf, roleOf, stopOf, usageOf, type Dialect, type RequestContext, type Written } from './dialect.ts';
import { imageAt, inlineImage } from './image.ts';
import { isFields, parseJson, type Fields } from '../../../../core/json.ts';
import { fields, items, jsonText, number, string } from './json.ts';

const STOPS = {
  end_turn: 'end',
  stop_sequence: 'end',
  tool_use: 'tool-calls',
  max_tokens: 'length',
  model_context_window_exceeded: 'length',
  refusal: 'refusal',
} as const;

export const anthropic: Dialect = {
  name: 'anthropic',
  // OpenAI's threads have messages too.
  endpoint: /(?<!\/threads\/[^/]+)\/messages\/?$/,
  endsStream: (data) => fields(parseJson(data)).type === 'message_stop',

  readRequest(body, context) {
    const turns = [...(body.system ? [{ role: 'system', content: body.system }] : []), ...items(body.messages)];
    const format = fields(body.output_config).format ?? body.output_format;
    return {
      model: string(body.model),
      stream: body.stream === true,
      prompt: {
        tools: items(body.tools).map(readTool),
        replyFormat: isFields(format) ? { schema: format.schema } : undefined,
        maxOutputTokens: number(body.max_tokens),
        messages: turns.map(({ role, content }): Message => {
          return { role: roleOf(role), parts: contentOf(content, (block) => readPart(block, context)) };
        }),
      },
    };
  },

  readReply(payloads) {
    const message = payloads.find((payload) => Array.isArray(payload.content)) ?? assemble(payloads);
    const blocks = items(message.content);
    const words = (type: string): string => blocks.map((block) => string(block[type]) ?? '').join('');
    const toolCalls = blocks.filter((block) => block.type === 'tool_use').map(readCall);
    const usage = fields(message.usage);
    return {
      reply: {
        text: words('text'),
        reasoning: words('thinking') || undefined,
        toolCalls,
        stop: stopOf(message.stop_reason, STOPS, toolCalls.length > 0),
        usage: usageOf(
          [usage.input_tokens, usage.cache_creation_input_tokens, usage.cache_read_input_tokens],
          [usage.output_tokens],
        ),
      },
    };
  },

  written(payload) {
    const fragmentOf = `${number(payload.index)}`;
    return [
      { path: ['content_block', 'text'], is: 'text', fragmentOf },
      { path: ['content_block', 'input'], is: 'arguments' },
      { path: ['delta', 'text'], is: 'text', fragmentOf },
      { path: ['delta', 'partial_json'], is: 'arguments', fragmentOf },
      ...items(payload.content).flatMap((_, at): Written[] => [
        { path: ['content', at, 'text'], is: 'text' },
        { path: ['content', at, 'input'], is: 'arguments' },
      ]),
    ];
  },
};

/** The message that a stream's events add up to. */
function assemble(events: Fields[]): Fields {
  const blocks = new Map<unknown, Fields>();
  const usage: Fields = {};
  let stopReason: unknown;
  for (const event of events) {
    if (isFields(event.content_block)) blocks.set(event.index, { ...event.content_block });
    const [block, delta] = [blocks.get(event.index), fields(event.delta)];
    for (const key of ['text', 'thinking', 'partial_json']) {
      const fragment = string(delta[key]);
      if (block && fragment) block[key] = (string(block[key]) ?? '') + fragment;
    }
    stopReason = delta.stop_reason ?? stopReason;
    for (const [key, count] of Object.entries(fields(event.usage ?? fields(event.message).usage)))
      usage[key] = count ?? usage[key];
  }
  return { content: [...blocks.values()], stop_reason: stopReason, usage };
}

function readTool(tool: Fields): ToolDefinition {
  const name = string(tool.name) ?? string(tool.type) ?? '';
  if (tool.type && tool.type !== 'custom') return { name, builtin: tool };
  return { name, description: string(tool.description), parameters: tool.input_schema };
}

function readCall(block: Fields): ToolCall {
  return {
    id: string(block.id),
    name: string(block.name) ?? '',
    arguments: jsonText(block.partial_json ?? block.input),
  };
}

function readPart(block: Fields, context: RequestContext): Part {
  if (block.type === 'tool_use') return { type: 'tool-call', ...readCall(block) };
  if (block.type !== 'tool_result') return readContent(block, context);
  return {
    type: 'tool-result',
    callId: string(block.tool_use_id),
    isError: block.is_error === true || undefined,
    content: contentOf(block.content, (inner) => readContent(inner, context)),
  };
}

function readContent(block: Fields, context: RequestContext): ContentPart {
  if (block.type === 'text') return { type: 'text', text: string(block.text) ?? '' };
  if (block.type !== 'image') return { type: 'other', kind: string(block.type) ?? 'unknown' };
  const source = fields(block.source);
  return source.type === 'base64' ? inlineImage(source.data, source.media_type, context) : imageAt(source.url, context);
}
