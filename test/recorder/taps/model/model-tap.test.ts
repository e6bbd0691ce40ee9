import { once } from 'node:events';
import fs from 'node:fs';
import http, { type ServerResponse } from 'node:http';
import path from 'node:path';
import { buffer } from 'node:stream/consumers';
import zlib from 'node:zlib';
import OpenAI from 'openai';
import { expect, onTestFinished, test, vi } from 'vitest';
import { scriptedServer, tapped } from './rig.ts';
import { chatEvent, chatReply, JSON_TYPE, KEY, SSE_TYPE } from './wires.ts';

const ask = { model: 'scripted', messages: [{ role: 'user' as const, content: 'Hi' }] };

/** A model that sends one event and leaves the rest to the test. */
async function heldStream() {
  const held: ServerResponse[] = [];
  const model = await scriptedServer((_, response) => {
    held.push(response);
    response.writeHead(200, SSE_TYPE).write(chatEvent('first'));
  });
  const run = await tapped(model.origin);
  const reader = (await run.post({ ...ask, stream: true })).body!.pipeThrough(new TextDecoderStream()).getReader();
  expect((await reader.read()).value).toBe(chatEvent('first'));
  return { ...run, reader, upstream: held[0]! };
}

test('a stream is not buffered, and is on disk before the agent sees its last event', async () => {
  const { reader, upstream, events } = await heldStream();
  expect(events('model.response')).toEqual([]);
  upstream.write(`${chatEvent(' last')}data: [DONE]\n\n`);
  expect((await reader.read()).value).toContain('[DONE]');
  await reader.cancel();
  expect(events('model.response')).toMatchObject([{ reply: { text: 'first last' } }]);
  expect(events('model.response')[0]!.cutOffBy).toBeUndefined();
});

test('an agent that hangs up hangs up on the upstream', async () => {
  const { reader, upstream, events } = await heldStream();
  await Promise.all([once(upstream, 'close'), reader.cancel()]);
  expect(events('model.response')).toMatchObject([{ status: 200, cutOffBy: 'agent', reply: { text: 'first' } }]);
});

test('an upstream that breaks off breaks off for the agent', async () => {
  const { reader, upstream, events } = await heldStream();
  upstream.destroy();
  await expect(reader.read()).rejects.toThrow();
  expect(events('model.response')).toMatchObject([{ cutOffBy: 'upstream', reply: { text: 'first' } }]);
});

test('closing records a call that has had no answer', async () => {
  const model = await scriptedServer(() => {});
  const { post, tap, events } = await tapped(model.origin);
  const failed = expect(post(ask)).rejects.toThrow();
  await expect.poll(() => events('model.request')).toHaveLength(1);
  await tap.close();
  expect(events('model.response')).toMatchObject([{ status: 0, cutOffBy: 'agent' }]);
  await failed;
});

test.each([
  ['gzip', zlib.gzipSync],
  ['br', zlib.brotliCompressSync],
])('a %s body passes as it is and is stored decoded', async (encoding, compress) => {
  const bytes = compress(chatReply('Hello'));
  const sent = { ...JSON_TYPE, 'content-encoding': encoding, 'content-length': `${bytes.length}`, 'x-request-id': 'r' };
  const model = await scriptedServer((_, response) => response.writeHead(201, sent).end(bytes));
  const { tap, events } = await tapped(model.origin);
  const headers = { 'accept-encoding': 'gzip, br, zstd', 'x-custom': 'kept' };
  const request = http.request(`${tap.url}/chat/completions?a=1`, { method: 'POST', headers }).end('{ }');
  const [response] = await once(request, 'response');
  expect(await buffer(response)).toEqual(bytes);
  expect(response).toMatchObject({ statusCode: 201, headers: sent });
  expect(model.seen).toMatchObject([
    { url: '/v1/chat/completions?a=1', body: '{ }', headers: { ...headers, 'accept-encoding': 'gzip, br' } },
  ]);
  const [recorded] = events('model.response');
  expect([recorded!.headers, recorded!.reply!.text]).toEqual([JSON_TYPE, 'Hello']);
});

test('no credential reaches the disk, though the provider echoes them all', async () => {
  const model = await scriptedServer(({ url, headers }, response) => {
    const message = `Bad key: ${url} ${JSON.stringify(headers)}`;
    response
      .writeHead(401, { ...JSON_TYPE, 'set-cookie': 'a=from-server' })
      .end(JSON.stringify({ error: { message } }));
  });
  const { post, events, lab } = await tapped(model.origin);
  const headers = { authorization: `Bearer ${KEY}`, 'x-api-key': 'short-key', cookie: 'a=1; session=in-cookie' };
  const response = await post({ messages: [{ content: `My key is ${KEY}` }] }, '/messages?key=in-query', { headers });
  expect([response.status, await response.text()]).toEqual([401, expect.stringContaining(KEY)]);
  expect(events('model.response')[0]!.error).toMatch(/^Bad key: .*\[redacted\]/);

  const files = fs.readdirSync(lab.folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const stored = files.map(({ parentPath, name }) => {
    return lab.blobs.get(path.basename(parentPath) + name) ?? fs.readFileSync(path.join(parentPath, name));
  });
  expect(stored.join()).toContain('My key is [redacted]');
  expect(stored.join()).not.toMatch(new RegExp(`${KEY}|short-key|in-cookie|in-query|from-server`));
});

test("a local model's one-word key is not taken out of its replies", async () => {
  const model = await scriptedServer((_, response) => response.end(chatReply('I am scripted')));
  const { post, events } = await tapped(model.origin);
  await (await post(ask, undefined, { headers: { authorization: 'Bearer scripted' } })).text();
  expect(events('model.response')[0]!.reply!.text).toBe('I am scripted');
});

test('a provider that cannot be reached is a 502 that names it', async () => {
  const model = await scriptedServer(() => {});
  model.server.on('connection', (socket) => socket.resetAndDestroy());
  const { tap, events } = await tapped(model.origin);
  const client = new OpenAI({ apiKey: KEY, baseURL: tap.url, maxRetries: 0 });
  const error = `Cannot reach the model at ${model.origin}/v1: `;
  await expect(client.chat.completions.create(ask)).rejects.toThrow(`502 Failure Lab: ${error}`);
  expect(events('model.response')).toMatchObject([
    { source: 'lab', status: 502, error: expect.stringContaining(error) },
  ]);
  expect(events('lab.fault')).toEqual([]);
});

test("a request without the secret, or from another origin's page, is refused", async () => {
  const model = await scriptedServer((_, response) => response.end());
  const { tap, post, events } = await tapped(model.origin);
  expect((await fetch(tap.url.replace(/[0-9a-f]{32}/, 'guess'))).status).toBe(403);
  expect((await post(ask, undefined, { headers: { origin: model.origin } })).status).toBe(403);
  expect([model.seen, events('model.request')]).toEqual([[], []]);
});

test('the call after the limit hangs, and is neither forwarded nor recorded', async () => {
  const model = await scriptedServer((_, response) => response.end(chatReply('Hello')));
  const onLimit = vi.fn();
  const { tap, post, events } = await tapped(model.origin, { maxCalls: 1, onLimit });
  await (await post(ask)).text();
  await (await fetch(`${tap.url}/models`)).text();
  expect(onLimit).not.toHaveBeenCalled();
  const failed = expect(post(ask)).rejects.toThrow();
  await expect.poll(() => onLimit.mock.calls).toHaveLength(1);
  await tap.close();
  await failed;
  expect([model.seen.length, events('model.request').length, events('model.response').length]).toEqual([2, 2, 2]);
});

test('the proxy is used for remote upstreams only', async () => {
  const proxy = await scriptedServer((_, response) => response.end('proxy'));
  const tunnels: string[] = [];
  proxy.server.on('connect', (request, socket) => {
    tunnels.push(request.url!);
    socket.end('HTTP/1.1 407 Who\r\ncontent-length: 0\r\n\r\n');
  });
  for (const name of ['http_proxy', 'https_proxy']) vi.stubEnv(name, proxy.origin);
  for (const name of ['no_proxy', 'NO_PROXY']) vi.stubEnv(name, '');
  onTestFinished(() => void vi.unstubAllEnvs());
  const local = await scriptedServer((_, response) => response.end('direct'));

  expect(await (await (await tapped(local.origin)).post(ask)).text()).toBe('direct');
  expect(await (await (await tapped('http://model.invalid')).post(ask)).text()).toBe('proxy');
  expect(await (await (await tapped('https://model.invalid')).post(ask)).text()).toContain('proxy wants credentials');
  expect([proxy.seen[0]!.url, tunnels]).toEqual(['http://model.invalid/v1/chat/completions', ['model.invalid:443']]);
});
