import type { ContentPart, Message, Part, Prompt, ToolCall, ToolDefinition } from '../../../../core/model.ts';
import { textOf } from '../../../../core/model.ts';
import { contentOf, roleOf, stopOf, usageOf, type Dialect, type RequestContext, type Written } from './dialect.ts';
import { imageAt } from './image.ts';
import { isFields, type Fields } from '../../../../core/json.ts';
import { fields, items, jsonText, number, string } from './json.ts';

const STOPS = {
  stop: 'end',
  tool_calls: 'tool-calls',
  function_call: 'tool-calls',
  length: 'length',
  content_filter: 'refusal',
} as const;

export const openaiChat: Dialect = {
  name: 'openai-chat',
  endpoint: /\/chat\/completions\/?$/,
  endsStream: (data) => data === '[DONE]',

  readRequest(body, context) {
    const format = fields(body.response_format);
    const prompt: Prompt = {
      tools: [...items(body.tools), ...items(body.functions)].map(readTool),
      replyFormat: readFormat(format.type, fields(format.json_schema)),
      maxOutputTokens: number(body.max_completion_tokens) ?? number(body.max_tokens),
      messages: items(body.messages).map((message) => readMessage(message, context)),
    };
    return { model: string(body.model), stream: body.stream === true, prompt };
  },

  readReply(payloads) {
    const calls = new Map<number, ToolCall>();
    let [text, reasoning, refusal] = ['', '', ''];
    let finish: unknown;
    let usage: Fields = {};
    for (const payload of payloads) {
      if (isFields(payload.usage)) usage = payload.usage;
      const choice = items(payload.choices).find(({ index }) => !index) ?? {};
      const said = fields(choice.message ?? choice.delta);
      finish = choice.finish_reason ?? finish;
      text += textOf(contentOf(said.content, (block) => contentOf(block.text, () => [])));
      reasoning += string(said.reasoning_content) ?? string(said.reasoning) ?? '';
      refusal += string(said.refusal) ?? '';
      callsIn(said).forEach((call, position) => {
        const { id, name, arguments: written } = readCall(call);
        // Some compatible servers number no call, or number them all 0; a new id is a new call.
        let slot = choice.message ? position : (number(call.index) ?? Math.max(0, calls.size - 1));
        if (id && calls.get(slot)?.id && calls.get(slot)?.id !== id) slot = calls.size;
        const before = calls.get(slot);
        calls.set(slot, {
          id: before?.id || id,
          name: before?.name || name,
          arguments: (before?.arguments ?? '') + written,
        });
      });
    }
    return {
      reply: {
        text: text + refusal,
        reasoning: reasoning || undefined,
        toolCalls: [...calls.values()],
        stop: refusal ? 'refusal' : stopOf(finish, STOPS, calls.size > 0),
        usage: usageOf([usage.prompt_tokens], [usage.completion_tokens]),
      },
    };
  },

  written: (payload) =>
    items(payload.choices).flatMap((choice, at): Written[] => {
      const key = choice.message ? 'message' : 'delta';
      const place = (is: Written['is'], name: string, ...path: Written['path']): Written => ({
        path: ['choices', at, key, ...path],
        is,
        fragmentOf: key === 'delta' ? `${number(choice.index) ?? 0} ${name}` : undefined,
      });
      return [
        place('text', 'text', 'content'),
        place('arguments', 'function', 'function_call', 'arguments'),
        ...items(fields(choice[key]).tool_calls).map((call, position) =>
          place('arguments', `call ${number(call.index) ?? 0}`, 'tool_calls', position, 'function', 'arguments'),
        ),
      ];
    }),
};

/** Both of OpenAI's APIs name their formats alike. */
export function readFormat(type: unknown, { name, schema }: Fields): Prompt['replyFormat'] {
  if (type === 'json_schema') return { name: string(name), schema };
  return type === 'json_object' ? {} : undefined;
}

function readTool(tool: Fields): ToolDefinition {
  const { name, description, parameters } = fields(tool.function ?? tool.custom ?? tool);
  if (typeof name !== 'string') return { name: string(tool.type) ?? '', builtin: tool };
  return { name, description: string(description), parameters };
}

function readMessage(message: Fields, context: RequestContext): Message {
  const content = contentOf(message.content, (block) => readBlock(block, context));
  if (message.role === 'tool' || message.role === 'function') {
    const [callId, name] = [string(message.tool_call_id), string(message.name)];
    return { role: 'tool', parts: [{ type: 'tool-result', callId, name, content }] };
  }
  const calls = callsIn(message).map((call): Part => ({ type: 'tool-call', ...readCall(call) }));
  return { role: roleOf(message.role), parts: [...content, ...calls] };
}

function readBlock(block: Fields, context: RequestContext): ContentPart {
  if (block.type === 'image_url') return imageAt(fields(block.image_url).url ?? block.image_url, context);
  const text = string(block.text) ?? string(block.refusal);
  return text === undefined ? { type: 'other', kind: string(block.type) ?? 'unknown' } : { type: 'text', text };
}

function callsIn(message: Fields): Fields[] {
  return isFields(message.function_call) ? [{ function: message.function_call }] : items(message.tool_calls);
}

function readCall(call: Fields): ToolCall {
  const called = fields(call.function ?? call.custom);
  const written = jsonText(called.arguments ?? called.input ?? '');
  return { id: string(call.id), name: string(called.name) ?? '', arguments: written };
}
