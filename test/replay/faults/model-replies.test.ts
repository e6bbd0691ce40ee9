// The providers' own clients are the judges of whether a made-up reply is wrong in the intended way, and in no other.
import Anthropic from '@anthropic-ai/sdk';
import { GoogleGenAI } from '@google/genai';
import OpenAI from 'openai';
import { describe, expect, onTestFinished, test } from 'vitest';
import { failedModel } from '../../../recorder/faults/kinds/failed-model.ts';
import { malformedModel } from '../../../recorder/faults/kinds/malformed-model.ts';
import { startModelTap } from '../../../recorder/taps/model/model-tap.ts';

const messages = [{ role: 'user' as const, content: 'Hi' }];
const options = (baseURL: string) => ({ baseURL, apiKey: 'none', maxRetries: 0, logLevel: 'off' as const });

const CLIENTS: Record<string, (env: Record<string, string>, stream: boolean) => Promise<string>> = {
  async 'openai-chat'(env, stream) {
    const [{ completions }, body] = [new OpenAI(options(env.OPENAI_BASE_URL)).chat, { model: 'm', messages }];
    const reply = await (stream ? completions.stream(body).finalChatCompletion() : completions.create(body));
    return reply.choices[0].message.content ?? '';
  },
  async 'openai-responses'(env, stream) {
    const [{ responses }, body] = [new OpenAI(options(env.OPENAI_BASE_URL)), { model: 'm', input: 'Hi' }];
    const { output } = await (stream ? responses.stream(body).finalResponse() : responses.create(body));
    return (output[0] as { content: { text: string }[] }).content[0].text;
  },
  async anthropic(env, stream) {
    const [client, body] = [new Anthropic(options(env.ANTHROPIC_BASE_URL)), { model: 'm', max_tokens: 9, messages }];
    const { content } = await (stream ? client.messages.stream(body).finalMessage() : client.messages.create(body));
    return content.map((block) => (block.type === 'text' ? block.text : '')).join('');
  },
  async gemini(env, stream) {
    const { models } = new GoogleGenAI({ apiKey: 'none', httpOptions: { baseUrl: env.GOOGLE_GEMINI_BASE_URL } });
    const body = { model: 'm', contents: 'Hi' };
    if (!stream) return (await models.generateContent(body)).text ?? '';
    let text = '';
    for await (const chunk of await models.generateContentStream(body)) text += chunk.text ?? '';
    return text;
  },
};

describe.for(Object.keys(CLIENTS))('%s', (dialect) => {
  test.for([false, true])('streamed: %s', async (stream) => {
    const ask = async (injector: typeof failedModel, value: string) => {
      const sink = { now: () => 0, emit: () => 1, put: () => '0'.repeat(64), fault: expect.fail } as never;
      const tap = await startModelTap({
        sink,
        routes: [],
        responder: () => expect.fail('the call was passed on'),
        intercept: async (call, hungUp) => injector.answer(call, value, hungUp),
      });
      onTestFinished(() => tap.close());
      return CLIENTS[dialect](tap.env, stream);
    };
    expect(await ask(malformedModel, 'prose')).toMatch(/^Let me look/);
    expect(await ask(malformedModel, 'empty')).toBe('');
    expect(await ask(malformedModel, 'arguments')).toBe('{"action": "click", "target": ');
    await expect(ask(malformedModel, 'cut')).rejects.toThrow(/JSON/);
    await expect(ask(failedModel, '429')).rejects.toMatchObject({ status: 429 });
  });
});
