// A made-up reply, as each provider would send it.
import type { ToolCall } from '../../core/model.ts';
import type { ModelCall } from '../taps/model/answer.ts';

export type Said = { text: string; call?: undefined } | { text?: undefined; call: ToolCall };

interface Wire {
  whole: object;
  /** Those with a `type` are sent under that name. */
  events: ({ type?: string; [field: string]: unknown } | string)[];
}

const ID = 'fault';

const WRITERS: Record<string, (said: Said, model: string) => Wire> = {
  'openai-chat'({ text = null, call }, model) {
    const calls = call && [{ index: 0, id: `call_${ID}`, type: 'function', function: call }];
    const message = { role: 'assistant', content: text, tool_calls: calls };
    const finish = call ? 'tool_calls' : 'stop';
    const usage = { prompt_tokens: 0, completion_tokens: 0, total_tokens: 0 };
    const of = (object: string, choice: object): Record<string, unknown> => {
      return { id: `chatcmpl-${ID}`, object, created: 0, model, choices: [{ index: 0, ...choice }] };
    };
    return {
      whole: { ...of('chat.completion', { message, finish_reason: finish }), usage },
      events: [
        of('chat.completion.chunk', { delta: message, finish_reason: null }),
        of('chat.completion.chunk', { delta: {}, finish_reason: finish }),
        '[DONE]',
      ],
    };
  },
  'openai-responses'({ text, call }, model) {
    const part = { type: 'output_text', text, annotations: [] };
    const item = call
      ? { type: 'function_call', id: `fc_${ID}`, call_id: `call_${ID}`, status: 'completed', ...call }
      : { type: 'message', id: `msg_${ID}`, role: 'assistant', status: 'completed', content: [part] };
    const usage = { input_tokens: 0, output_tokens: 0, total_tokens: 0 };
    const whole = {
      id: `resp_${ID}`,
      object: 'response',
      created_at: 0,
      model,
      status: 'completed',
      output: [item],
      usage,
    };
    const at = { item_id: item.id, output_index: 0, content_index: 0 };
    const content = call
      ? [{ type: 'response.function_call_arguments.delta', ...at, delta: call.arguments }]
      : [
          { type: 'response.content_part.added', ...at, part: { ...part, text: '' } },
          { type: 'response.output_text.delta', ...at, delta: text },
        ];
    return {
      whole,
      events: [
        { type: 'response.created', response: { ...whole, status: 'in_progress', output: [] } },
        {
          type: 'response.output_item.added',
          ...at,
          item: { ...item, ...(call ? { arguments: '' } : { content: [] }) },
        },
        ...content,
        { type: 'response.output_item.done', ...at, item },
        { type: 'response.completed', response: whole },
      ],
    };
  },
  anthropic({ text, call }, model) {
    const block = call
      ? { type: 'tool_use', id: `toolu_${ID}`, name: call.name, input: call.arguments }
      : { type: 'text', text };
    const delta = call ? { type: 'input_json_delta', partial_json: call.arguments } : { type: 'text_delta', text };
    const end = { stop_reason: call ? 'tool_use' : 'end_turn', stop_sequence: null };
    const usage = { input_tokens: 0, output_tokens: 0 };
    const message = { id: `msg_${ID}`, type: 'message', role: 'assistant', model, usage };
    const content = [
      { type: 'content_block_start', index: 0, content_block: { ...block, ...(call ? { input: {} } : { text: '' }) } },
      { type: 'content_block_delta', index: 0, delta },
      { type: 'content_block_stop', index: 0 },
    ];
    return {
      whole: { ...message, content: text === '' ? [] : [block], ...end },
      events: [
        { type: 'message_start', message: { ...message, content: [], stop_reason: null } },
        ...(text === '' ? [] : content),
        { type: 'message_delta', delta: end, usage },
        { type: 'message_stop' },
      ],
    };
  },
  /** Gemini parses a call's arguments itself, and sends only the news that it could not. */
  gemini({ text, call }, modelVersion) {
    const candidate = call
      ? { finishReason: 'MALFORMED_FUNCTION_CALL' }
      : { content: { role: 'model', parts: [{ text }] }, finishReason: 'STOP' };
    const whole = { candidates: [{ index: 0, ...candidate }], modelVersion };
    return { whole, events: [whole] };
  },
};

export function writeReply({ dialect, stream, model = '' }: ModelCall['request'], said: Said): string {
  const { whole, events }: Wire = WRITERS[dialect]?.(said, model) ?? { whole: {}, events: [{}] };
  if (!stream) return JSON.stringify(whole);
  const lines = events.map((event) =>
    typeof event === 'string'
      ? `data: ${event}`
      : `${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}`,
  );
  return `${lines.join('\n\n')}\n\n`;
}
