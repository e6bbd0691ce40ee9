import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { z } from 'zod';
import { messageOf } from '../core/errors.ts';

export const SCRIPTED_MODEL = 'scripted';

const partSchema = z.looseObject({
  text: z.string().optional(),
  image_url: z.union([z.string().transform((url) => ({ url })), z.looseObject({ url: z.string() })]).optional(),
});
const contentSchema = z.union([z.string(), z.array(partSchema)]).nullish();
const requestSchema = z.looseObject({
  messages: z.array(z.looseObject({ role: z.string(), content: contentSchema })),
  tools: z.array(z.looseObject({ function: z.looseObject({ name: z.string() }).optional() })).nullish(),
  max_tokens: z.number().nullish(),
  max_completion_tokens: z.number().nullish(),
  stream: z.boolean().nullish(),
  stream_options: z.looseObject({ include_usage: z.boolean().optional() }).nullish(),
});
/** The body of a Chat Completions request. */
export type ChatRequest = z.infer<typeof requestSchema>;

export interface ScriptedReply {
  text?: string;
  /** Arguments given as a string are sent as they are, so that a script can send broken ones. */
  toolCalls?: { name: string; arguments: string | Record<string, unknown> }[];
}

export type Script = (request: ChatRequest) => ScriptedReply | Promise<ScriptedReply>;

/** What a provider would refuse. */
export interface ModelLimits {
  /** In tokens, for the prompt and the reserved output together. */
  contextWindow?: number;
  imageBytes?: number;
}

export interface ScriptedModel {
  /** Ends in `/v1`. */
  url: string;
  close(): Promise<void>;
}

/** The words of a message, whether it is one string or a list of parts. */
export function contentOf({ content }: ChatRequest['messages'][number]): string {
  return typeof content === 'string' ? content : (content ?? []).flatMap(({ text }) => text ?? []).join('\n');
}

/** The images that a message carries inline. */
export function imagesOf({ content }: ChatRequest['messages'][number]): Buffer[] {
  return (Array.isArray(content) ? content : []).flatMap(({ image_url: image }) =>
    image?.url.startsWith('data:') ? [Buffer.from(image.url.slice(image.url.indexOf(',') + 1), 'base64')] : [],
  );
}

/** Serves OpenAI's Chat Completions on loopback, with a script in the place of a model. */
export async function startScriptedModel(script: Script, limits: ModelLimits = {}): Promise<ScriptedModel> {
  const server = createServer((request, response) => {
    answer(script, limits, request, response).catch((error: unknown) => {
      // Not a 5xx, which clients retry: a script that throws would only throw again.
      refuse(response, 400, `The scripted model could not answer: ${messageOf(error)}`);
    });
  });
  server.listen(0, '127.0.0.1');
  await once(server, 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    async close() {
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await closed;
    },
  };
}

async function answer(
  script: Script,
  limits: ModelLimits,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const { host = '', origin } = request.headers;
  if (origin !== undefined || !/^(127\.0\.0\.1|localhost)(:\d+)?$/.test(host))
    return refuse(response, 403, 'The scripted model answers local programs only.');
  const route = `${request.method} ${request.url?.split('?')[0]}`;
  if (route === 'GET /v1/models')
    return send(response, 200, {
      object: 'list',
      data: [{ id: SCRIPTED_MODEL, object: 'model', created: 0, owned_by: 'failure-lab' }],
    });
  if (route !== 'POST /v1/chat/completions')
    return refuse(response, 404, `The scripted model serves POST /v1/chat/completions, not ${route}.`);
  const parsed = requestSchema.safeParse(await json(request));
  if (!parsed.success) return refuse(response, 400, z.prettifyError(parsed.error));
  const excess = await excessOf(parsed.data, limits);
  if (excess) return refuse(response, 400, excess.message, excess.code);
  complete(parsed.data, await script(parsed.data), response);
}

/** What a provider charges for a screenshot, and for the framing of a message. */
const IMAGE_TOKENS = 1105;
const MESSAGE_TOKENS = 3;

async function excessOf(
  request: ChatRequest,
  limits: ModelLimits,
): Promise<{ message: string; code: string } | undefined> {
  const { contextWindow, imageBytes = Infinity } = limits;
  const { messages, tools } = request;
  const images = messages.flatMap(imagesOf);
  const large = images.find(({ length }) => length > imageBytes);
  if (large) {
    const message = `An image exceeds the maximum size: ${large.length} bytes > ${imageBytes} bytes.`;
    return { message, code: 'image_too_large' };
  }
  if (contextWindow === undefined) return undefined;
  const { countTokens } = await import('gpt-tokenizer/encoding/o200k_base');
  const structured = [tools, ...messages.map((message) => message.tool_calls)].filter(Boolean);
  const texts = [...messages.map(contentOf), ...structured.map((each) => JSON.stringify(each))];
  const input = texts.reduce(
    (sum, text) => sum + countTokens(text, { disallowedSpecial: new Set() }),
    images.length * IMAGE_TOKENS + messages.length * MESSAGE_TOKENS,
  );
  const output = request.max_completion_tokens ?? request.max_tokens ?? 0;
  if (input + output <= contextWindow) return undefined;
  const parts = output > 0 ? ` (${input} in the messages, ${output} in the completion)` : '';
  return {
    message: `This model's maximum context length is ${contextWindow} tokens. However, you requested ${input + output} tokens${parts}.`,
    code: 'context_length_exceeded',
  };
}

function complete(request: ChatRequest, { text, toolCalls = [] }: ScriptedReply, response: ServerResponse): void {
  // Ids follow from the request alone, so that two runs of one script send the same prompts.
  const turn = request.messages.length;
  const calls = toolCalls.map(({ name, arguments: args }, index) => ({
    id: `call_${turn}_${index}`,
    type: 'function',
    function: { name, arguments: typeof args === 'string' ? args : JSON.stringify(args) },
  }));
  const head = { id: `chatcmpl-${turn}`, created: Math.floor(Date.now() / 1000), model: SCRIPTED_MODEL };
  const message = { role: 'assistant', content: text ?? (calls.length > 0 ? null : '') };
  const finish = calls.length > 0 ? 'tool_calls' : 'stop';
  // A script uses no tokens.
  const usage = { prompt_tokens: 0, completion_tokens: 0, total_tokens: 0 };

  if (!request.stream) {
    const whole = { ...message, ...(calls.length > 0 && { tool_calls: calls }) };
    const choices = [{ index: 0, message: whole, finish_reason: finish }];
    return send(response, 200, { ...head, object: 'chat.completion', choices, usage });
  }
  const deltas = [message, ...calls.map((call, index) => ({ tool_calls: [{ index, ...call }] }))];
  const chunks = [
    ...deltas.map((delta) => ({ choices: [{ index: 0, delta, finish_reason: null }] })),
    { choices: [{ index: 0, delta: {}, finish_reason: finish }] },
    ...(request.stream_options?.include_usage ? [{ choices: [], usage }] : []),
  ];
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  for (const chunk of chunks)
    response.write(`data: ${JSON.stringify({ ...head, object: 'chat.completion.chunk', ...chunk })}\n\n`);
  response.end('data: [DONE]\n\n');
}

function refuse(response: ServerResponse, status: number, message: string, code?: string): void {
  send(response, status, { error: { message, type: 'invalid_request_error', code } });
}

function send(response: ServerResponse, status: number, body: unknown): void {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
}
