import OpenAI from 'openai';
import { expect, test } from 'vitest';
import { scriptedServer, tapped } from './rig.ts';
import { answer, bodyOf, CASES, gemini, JSON_TYPE, KEY, PARAMETERS, PNG, SSE_TYPE, WIRES } from './wires.ts';

const said = { text: 'Clicking “Senden” 好', args: '{"index":12}' };
const reply = {
  text: said.text,
  toolCalls: [{ id: 'c2', name: 'click', arguments: said.args }],
  stop: 'tool-calls',
  usage: { input: 11, output: 7 },
};

test.each(CASES)('$dialect, streamed $stream, is passed on and read', async ({ wire, dialect, stream }) => {
  const model = await scriptedServer((_, response) => answer(response, wire, stream, said));
  const { tap, events, prompts, lab } = await tapped(`${model.origin}/v1`);
  expect(await wire.ask(tap.env, stream, 'a screen')).toEqual(said);

  const [request] = events('model.request');
  const [response] = events('model.response');
  const bytes = Buffer.byteLength(model.seen[0]!.body);
  expect(request).toMatchObject({ dialect, model: 'scripted', stream, path: wire.path(stream), bytes });
  expect(response).toMatchObject({ request: request!.id, source: 'upstream', status: 200 });
  expect([response!.reply, response!.error, response!.cutOffBy]).toEqual([reply, undefined, undefined]);
  expect(lab.blobs.get(response!.body!)!.toString()).toBe(bodyOf(wire, stream, said));

  const [prompt] = prompts();
  expect(prompt).toMatchObject({ maxOutputTokens: 99, tools: [{ name: 'click', parameters: PARAMETERS }] });
  expect(prompt!.messages.slice(0, 3).map(({ role }) => role)).toEqual(['system', 'user', 'assistant']);
  const parts = prompt!.messages.flatMap((message) => message.parts);
  expect(parts).toMatchObject([
    { type: 'text', text: 'Be careful' },
    { type: 'image', mime: 'image/png', width: 3, height: 2 },
    { type: 'tool-call', id: 'c1', name: 'look', arguments: '{}' },
    { type: 'tool-result', callId: 'c1', content: [{ type: 'text', text: expect.stringContaining('a screen') }] },
  ]);
  expect(lab.blobs.get((parts[1] as { blob: string }).blob)!.toString('base64')).toBe(PNG);
});

test.each(['', '/', '/v1/', '/llm/v1'])('an upstream that ends in "%s" serves every SDK', async (suffix) => {
  const prefix = suffix.startsWith('/llm') ? '/llm' : '';
  const model = await scriptedServer(({ url }, response) => {
    const wire = WIRES.find((each) => url === prefix + each.path(false));
    return wire ? answer(response, wire, false, said) : response.writeHead(404).end();
  });
  const { tap } = await tapped(model.origin + suffix);
  for (const wire of WIRES) expect(await wire.ask(tap.env, false, '')).toEqual(said);
  await fetch(`${tap.env.ANTHROPIC_BASE_URL}/messages`, { method: 'POST', body: '{}' });
  expect(model.seen.at(-1)!.url).toBe(`${prefix}/v1/messages`);
});

test("Gemini's stream as a JSON array is read", async () => {
  const model = await scriptedServer((_, response) => response.end(JSON.stringify(gemini.events(said), null, 1)));
  const { post, events, prompts } = await tapped(model.origin);
  const body = { contents: { parts: { text: 'Hi' } }, generation_config: { response_mime_type: 'application/json' } };
  await (await post(body, '/models/scripted:streamGenerateContent')).text();
  expect(events('model.response')[0]!.reply).toEqual(reply);
  expect(prompts()).toEqual([
    { tools: [], replyFormat: {}, messages: [{ role: 'user', parts: [{ type: 'text', text: 'Hi' }] }] },
  ]);
});

test('computer calls are tool calls, and a previous response brings its conversation', async () => {
  const click = { type: 'click', x: 1, y: 2, button: 'left' };
  const calls = [{ action: click }, { actions: [click, { type: 'wait' }] }];
  const model = await scriptedServer((_, response) => {
    const output = [{ type: 'computer_call', call_id: 'c1', ...calls.shift() }];
    response.writeHead(200, JSON_TYPE).end(JSON.stringify({ id: 'resp_1', status: 'completed', output }));
  });
  const { tap, events, prompts } = await tapped(model.origin);
  const { responses } = new OpenAI({ apiKey: KEY, baseURL: tap.url });
  await responses.create({ model: 'scripted', instructions: 'Once', input: 'Send', tools: [{ type: 'computer' }] });
  const output = { type: 'computer_screenshot' as const, image_url: `data:image/png;base64,${PNG}` };
  const input = [{ type: 'computer_call_output' as const, call_id: 'c1', output }];
  await responses.create({ model: 'scripted', previous_response_id: 'resp_1', input });

  expect(events('model.response').map((response) => response.reply!.toolCalls)).toEqual([
    [{ id: 'c1', name: 'computer', arguments: JSON.stringify(click) }],
    [{ id: 'c1', name: 'computer', arguments: JSON.stringify({ actions: [click, { type: 'wait' }] }) }],
  ]);
  expect(prompts()[0]!.tools).toEqual([{ name: 'computer', builtin: { type: 'computer' } }]);
  expect(prompts()[1]!.messages).toMatchObject([
    { role: 'user', parts: [{ text: 'Send' }] },
    { role: 'assistant', parts: [{ type: 'tool-call', name: 'computer' }] },
    { role: 'tool', parts: [{ callId: 'c1', content: [{ type: 'image', width: 3 }] }] },
  ]);
});

test.each([
  ['/chat/completions', { error: { message: 'Overloaded' } }],
  ['/messages', { type: 'error', error: { type: 'overloaded_error', message: 'Overloaded' } }],
  ['/responses', { type: 'error', message: 'Overloaded' }],
  ['/responses', { type: 'response.failed', response: { status: 'failed', error: { message: 'Overloaded' } } }],
])('an error in a stream from %s is recorded', async (endpoint, event) => {
  const model = await scriptedServer((_, response) =>
    response.writeHead(200, SSE_TYPE).end(`data: ${JSON.stringify(event)}\n\n`),
  );
  const { post, events } = await tapped(model.origin);
  await (await post({ stream: true }, endpoint)).text();
  expect(events('model.response')).toMatchObject([{ status: 200, error: 'Overloaded' }]);
});

test('what is malformed or unknown still passes and is recorded', async () => {
  const model = await scriptedServer(({ body }, response) => response.end(body || 'models'));
  const { post, tap, events } = await tapped(model.origin);
  const odd = { messages: [null, { content: [1, null] }], input: [[]], contents: 5, tools: [3], choices: [null] };
  for (const endpoint of ['/chat/completions', '/responses', '/messages', '/models/m:generateContent']) {
    expect(await (await post(odd, endpoint)).json()).toEqual(odd);
    expect(await (await post(undefined, endpoint, { body: '{"cut' })).text()).toBe('{"cut');
  }
  expect(await (await fetch(`${tap.url}/models`)).text()).toBe('models');
  expect(events('model.request').at(-1)).toMatchObject({ dialect: 'unknown', method: 'GET', path: '/v1/models' });
  expect(events('model.response')).toHaveLength(9);
  expect(events('capture.missing')).toHaveLength(4);
});
