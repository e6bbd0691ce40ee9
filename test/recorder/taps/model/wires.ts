import Anthropic from '@anthropic-ai/sdk';
import { GoogleGenAI, Type } from '@google/genai';
import type { ServerResponse } from 'node:http';
import OpenAI from 'openai';

export const KEY = 'sk-test-0123456789abcdefghij';
/** 3 by 2 pixels. */
export const PNG =
  'iVBORw0KGgoAAAANSUhEUgAAAAMAAAACCAIAAAASFvFNAAAAEElEQVR4nGP4z8AAQQxwFgBB0gX7h/C5SAAAAABJRU5ErkJggg==';
export const PARAMETERS = { type: 'object' as const, properties: { index: { type: 'integer' } } };
const IMAGE_URL = `data:image/png;base64,${PNG}`;
const TOOL = { name: 'click', description: 'Click' };

/** A reply with some text and one call of `click`. */
export interface Said {
  text: string;
  args: string;
}

/** One dialect from both ends: a scripted provider's bodies, and the official SDK asking in mid-conversation. */
interface Wire {
  dialect: string;
  path(stream: boolean): string;
  whole(said: Said): unknown;
  events(said: Said): Record<string, unknown>[];
  ask(env: Record<string, string>, stream: boolean, screen: string): Promise<Said>;
}

const openai = (env: Record<string, string>) => new OpenAI({ apiKey: KEY, baseURL: env.OPENAI_BASE_URL });

const chat: Wire = {
  dialect: 'openai-chat',
  path: () => '/v1/chat/completions',
  whole: ({ text, args }) => ({
    choices: [
      {
        index: 0,
        finish_reason: 'tool_calls',
        message: {
          role: 'assistant',
          content: text,
          tool_calls: [{ id: 'c2', type: 'function', function: { name: 'click', arguments: args } }],
        },
      },
    ],
    usage: { prompt_tokens: 11, completion_tokens: 7 },
  }),
  events: ({ text, args }) => [
    ...[
      ...[...text].map((content) => ({ role: 'assistant', content })),
      { tool_calls: [{ index: 0, id: 'c2', type: 'function', function: { name: 'click', arguments: '' } }] },
      ...[...args].map((letter) => ({ tool_calls: [{ index: 0, function: { arguments: letter } }] })),
    ].map((delta) => ({ choices: [{ index: 0, delta }] })),
    { choices: [{ index: 0, delta: {}, finish_reason: 'tool_calls' }] },
    { choices: [], usage: { prompt_tokens: 11, completion_tokens: 7 } },
  ],
  async ask(env, stream, screen) {
    const body = {
      model: 'scripted',
      max_completion_tokens: 99,
      tools: [{ type: 'function', function: { ...TOOL, parameters: PARAMETERS } }],
      messages: [
        { role: 'system', content: 'Be careful' },
        { role: 'user', content: [{ type: 'image_url', image_url: { url: IMAGE_URL } }] },
        {
          role: 'assistant',
          tool_calls: [{ id: 'c1', type: 'function', function: { name: 'look', arguments: '{}' } }],
        },
        { role: 'tool', tool_call_id: 'c1', content: screen },
      ],
    } satisfies OpenAI.ChatCompletionCreateParams;
    const { completions } = openai(env).chat;
    const { message } = (await (stream ? completions.stream(body).finalChatCompletion() : completions.create(body)))
      .choices[0]!;
    const call = message.tool_calls![0] as OpenAI.ChatCompletionMessageFunctionToolCall;
    return { text: message.content!, args: call.function.arguments };
  },
};

const outputOf = ({ text, args }: Said) => [
  { type: 'message', id: 'm', role: 'assistant', content: [{ type: 'output_text', text, annotations: [] }] },
  { type: 'function_call', id: 'f', call_id: 'c2', name: 'click', arguments: args },
];

const responses: Wire = {
  dialect: 'openai-responses',
  path: () => '/v1/responses',
  whole: (said) => ({
    id: 'resp_1',
    object: 'response',
    status: 'completed',
    error: null,
    output: outputOf(said),
    usage: { input_tokens: 11, output_tokens: 7 },
  }),
  events(said) {
    const [message, call] = outputOf(said);
    const [inText, inCall] = [{ output_index: 0, content_index: 0 }, { output_index: 1 }];
    return [
      { type: 'response.created', response: { id: 'resp_1', status: 'in_progress', output: [] } },
      { type: 'response.output_item.added', output_index: 0, item: { ...message, content: [] } },
      { type: 'response.content_part.added', ...inText, part: { type: 'output_text', text: '' } },
      ...[...said.text].map((delta) => ({ type: 'response.output_text.delta', ...inText, delta })),
      { type: 'response.output_text.done', ...inText, text: said.text },
      { type: 'response.content_part.done', ...inText, part: message!.content![0] },
      { type: 'response.output_item.done', output_index: 0, item: message },
      { type: 'response.output_item.added', ...inCall, item: { ...call, arguments: '' } },
      ...[...said.args].map((delta) => ({ type: 'response.function_call_arguments.delta', ...inCall, delta })),
      { type: 'response.function_call_arguments.done', ...inCall, arguments: said.args },
      { type: 'response.output_item.done', ...inCall, item: call },
      { type: 'response.completed', response: responses.whole(said) },
    ];
  },
  async ask(env, stream, screen) {
    const body = {
      model: 'scripted',
      max_output_tokens: 99,
      instructions: 'Be careful',
      tools: [{ type: 'function', ...TOOL, parameters: PARAMETERS, strict: false }],
      input: [
        { role: 'user', content: [{ type: 'input_image', image_url: IMAGE_URL, detail: 'auto' }] },
        { type: 'function_call', call_id: 'c1', name: 'look', arguments: '{}' },
        { type: 'function_call_output', call_id: 'c1', output: screen },
      ],
    } satisfies OpenAI.Responses.ResponseCreateParams;
    if (!stream) {
      const { output, output_text } = await openai(env).responses.create(body);
      return { text: output_text, args: output.find((item) => item.type === 'function_call')!.arguments };
    }
    // Every copy of the reply in the stream must agree with its fragments.
    const said = { text: '', args: '' };
    const copies: string[] = [];
    for await (const event of await openai(env).responses.create({ ...body, stream })) {
      if (event.type === 'response.output_text.delta') said.text += event.delta;
      else if (event.type === 'response.function_call_arguments.delta') said.args += event.delta;
      else copies.push(JSON.stringify(event));
    }
    const agreed = responses.events(said).filter((event) => !('delta' in event));
    if (copies.join() !== agreed.map((event) => JSON.stringify(event)).join()) throw new Error('The copies differ');
    return said;
  },
};

const anthropic: Wire = {
  dialect: 'anthropic',
  path: () => '/v1/messages',
  whole: ({ text, args }) => ({
    type: 'message',
    role: 'assistant',
    content: [
      { type: 'text', text },
      { type: 'tool_use', id: 'c2', name: 'click', input: JSON.parse(args) },
    ],
    stop_reason: 'tool_use',
    usage: { input_tokens: 5, cache_read_input_tokens: 6, output_tokens: 7 },
  }),
  events: ({ text, args }) => [
    {
      type: 'message_start',
      message: { role: 'assistant', content: [], usage: { input_tokens: 11, output_tokens: 1 } },
    },
    { type: 'content_block_start', index: 0, content_block: { type: 'text', text: '' } },
    ...[...text].map((text) => ({ type: 'content_block_delta', index: 0, delta: { type: 'text_delta', text } })),
    { type: 'content_block_stop', index: 0 },
    { type: 'content_block_start', index: 1, content_block: { type: 'tool_use', id: 'c2', name: 'click', input: {} } },
    ...[...args].map((partial_json) => {
      return { type: 'content_block_delta', index: 1, delta: { type: 'input_json_delta', partial_json } };
    }),
    { type: 'content_block_stop', index: 1 },
    { type: 'message_delta', delta: { stop_reason: 'tool_use' }, usage: { input_tokens: null, output_tokens: 7 } },
    { type: 'message_stop' },
  ],
  async ask(env, stream, screen) {
    const body = {
      model: 'scripted',
      max_tokens: 99,
      system: 'Be careful',
      tools: [{ ...TOOL, input_schema: PARAMETERS }],
      messages: [
        { role: 'user', content: [{ type: 'image', source: { type: 'base64', media_type: 'image/png', data: PNG } }] },
        { role: 'assistant', content: [{ type: 'tool_use', id: 'c1', name: 'look', input: {} }] },
        { role: 'user', content: [{ type: 'tool_result', tool_use_id: 'c1', content: screen }] },
      ],
    } satisfies Anthropic.MessageCreateParams;
    const { messages } = new Anthropic({ apiKey: KEY, authToken: null, baseURL: env.ANTHROPIC_BASE_URL });
    const { content } = await (stream ? messages.stream(body).finalMessage() : messages.create(body));
    const [words, call] = content as [Anthropic.TextBlock, Anthropic.ToolUseBlock];
    return { text: words.text, args: JSON.stringify(call.input) };
  },
};

const lastOfGemini = (parts: unknown[], args: string) => ({
  candidates: [
    {
      content: {
        role: 'model',
        parts: [...parts, { functionCall: { id: 'c2', name: 'click', args: JSON.parse(args) } }],
      },
      finishReason: 'STOP',
    },
  ],
  usageMetadata: { promptTokenCount: 11, candidatesTokenCount: 4, thoughtsTokenCount: 3 },
});

export const gemini: Wire = {
  dialect: 'gemini',
  path: (stream) => `/v1beta/models/scripted:${stream ? 'streamGenerateContent' : 'generateContent'}`,
  whole: ({ text, args }) => lastOfGemini([{ text }], args),
  events: ({ text, args }) => [
    ...[...text].map((text) => ({ candidates: [{ content: { role: 'model', parts: [{ text }] } }] })),
    lastOfGemini([], args),
  ],
  async ask(env, stream, screen) {
    const parameters = { type: Type.OBJECT, properties: { index: { type: Type.INTEGER } } };
    const body = {
      model: 'scripted',
      config: {
        systemInstruction: 'Be careful',
        maxOutputTokens: 99,
        tools: [{ functionDeclarations: [{ ...TOOL, parameters }] }],
      },
      contents: [
        { role: 'user', parts: [{ inlineData: { mimeType: 'image/png', data: PNG } }] },
        { role: 'model', parts: [{ functionCall: { id: 'c1', name: 'look', args: {} } }] },
        { role: 'user', parts: [{ functionResponse: { id: 'c1', name: 'look', response: { output: screen } } }] },
      ],
    };
    const httpOptions = { baseUrl: env.GOOGLE_GEMINI_BASE_URL };
    const { models } = new GoogleGenAI({ apiKey: KEY, vertexai: false, httpOptions });
    const parts = [];
    for await (const chunk of stream ? await models.generateContentStream(body) : [models.generateContent(body)])
      parts.push(...chunk.candidates![0]!.content!.parts!);
    return {
      text: parts.map(({ text }) => text ?? '').join(''),
      args: JSON.stringify(parts.at(-1)!.functionCall!.args),
    };
  },
};

export const WIRES = [chat, responses, anthropic, gemini];
export const CASES = WIRES.flatMap((wire) => [false, true].map((stream) => ({ wire, dialect: wire.dialect, stream })));
export const [JSON_TYPE, SSE_TYPE] = [{ 'content-type': 'application/json' }, { 'content-type': 'text/event-stream' }];

/** Streams come one character to an event, so every id is split. */
export function bodyOf(wire: Wire, stream: boolean, said: Said) {
  if (!stream) return JSON.stringify(wire.whole(said), null, 2);
  const events = wire.events(said).map((event) => {
    return `${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`;
  });
  return events.join('') + (wire === chat ? 'data: [DONE]\n\n' : '');
}

export function answer(response: ServerResponse, wire: Wire, stream: boolean, said: Said) {
  response.writeHead(200, stream ? SSE_TYPE : JSON_TYPE).end(bodyOf(wire, stream, said));
}

export const chatReply = (content: string) => JSON.stringify({ choices: [{ message: { content } }] });
export const chatEvent = (content: string) => `data: ${JSON.stringify({ choices: [{ delta: { content } }] })}\n\n`;
