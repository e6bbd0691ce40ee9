import fs from 'node:fs';
import type { ServerResponse } from 'node:http';
import path from 'node:path';
import { expect, test } from 'vitest';
import { answer, bodyOf, CASES, chatEvent, chatReply, SSE_TYPE, WIRES } from '../../recorder/taps/model/wires.ts';
import { contentOf, recorded, saying } from './rig.ts';

const said = { text: 'Done', args: '{"index":1}' };
const withTools = (...names: string[]) => ({ tools: names.map((name) => ({ type: 'function', function: { name } })) });
const withFormat = (name: string) => ({ response_format: { type: 'json_schema', json_schema: { name } } });

/** A recording of some requests, whose replies are "1", "2" and so on. */
async function numbered(...requests: unknown[]) {
  let count = 0;
  const rig = await recorded((_, response) => response.end(chatReply(`${++count}`)));
  for (const request of requests) await contentOf(rig.source.post(request));
  return rig;
}

test.each(CASES)('$dialect, streamed $stream, is served verbatim with no upstream', async ({ wire, stream }) => {
  const { model, source, replay } = await recorded((_, response) => answer(response, wire, stream, said));
  await wire.ask(source.tap.env, stream, '[1]<a />');
  let connections = 0;
  model.server.on('connection', () => connections++);
  const { tap, events, lab } = await replay();
  expect(await wire.ask(tap.env, stream, '[1]<a />')).toEqual(said);
  const [response] = events('model.response');
  expect(response).toMatchObject({ source: 'cassette', reply: source.events('model.response')[0]!.reply });
  expect(lab.blobs.get(response!.body!)!.toString()).toBe(bodyOf(wire, stream, said));
  expect([connections, events('replay.divergence'), events('replay.mapping')]).toEqual([0, [], []]);
});

test.each(WIRES)('running out is an error that the SDK for $dialect shows and does not retry', async (wire) => {
  const { tap, events } = await (await numbered()).replay();
  await expect(wire.ask(tap.env, false, '')).rejects.toThrow('The cassette has no reply for step 1');
  expect(events('replay.divergence')).toMatchObject([{ what: 'exhausted', step: 1 }]);
  expect(events('model.response')).toMatchObject([{ source: 'lab', status: 400 }]);
});

test('each kind of request keeps its own order, and its own replies', async () => {
  const [act, judge] = [saying('Go', withTools('click')), saying('Go', withFormat('judge'))];
  const { post, events } = await (await numbered(act, act, judge)).replay();
  expect(await contentOf(post(act))).toBe('1');
  expect(await contentOf(post(judge))).toBe('3');
  expect(await contentOf(post(judge))).toContain('no reply for step 3');
  expect(await contentOf(post(saying('A call that is new')))).toContain('no reply for step 4');
  expect(await contentOf(post(act))).toBe('2');
  expect(events('replay.divergence').map(({ what }) => what)).toEqual(['exhausted', 'exhausted']);
});

test('a kind that was never recorded takes the closest, and says so', async () => {
  const rig = await numbered(saying('Go', withFormat('judge')), saying('Go', withTools('click')), saying('Go'));
  const { post, events } = await rig.replay();
  expect(await contentOf(post(saying('Go', withTools('click', 'hover'))))).toBe('2');
  expect(await contentOf(post(saying('Go', { model: 'other' })))).toBe('3');
  expect(await contentOf(post(saying('Go', withFormat('verdict'))))).toBe('1');
  expect(events('replay.divergence')[0]).toMatchObject({ step: 1, message: expect.stringContaining('click, hover') });
  expect(events('replay.divergence')).toHaveLength(3);
});

test('calls of one kind that were in flight together are told apart by their prompts', async () => {
  const held: [string, ServerResponse][] = [];
  const { source, replay } = await recorded(({ body }, response) => {
    if (held.push([JSON.parse(body).messages[0].content, response]) === 2)
      for (const [content, waiting] of held) waiting.end(chatReply(content));
  });
  await Promise.all(['a', 'b'].map((content) => contentOf(source.post(saying(content)))));
  const { post } = await replay();
  for (const [content] of held.reverse()) expect(await contentOf(post(saying(content)))).toBe(content);
});

test('what changes in every run is no divergence', async () => {
  const [was, now] = [
    ['Today:2026-01-09', 'Today:2027-11-30'],
    ['It is Friday, January 9, 2026, 9:05 AM', 'It is Tuesday, November 30, 2027, 11:59 PM'],
    ['at 2026-01-09T09:05:01.123Z', 'at 2027-11-30T23:59:59.999Z'],
    ['Tab 0A1F: http://127.0.0.1:4100/ - Chat', 'Tab 9912: http://127.0.0.1:51234/ - Chat'],
    ['Current tab: 0A1F', 'Current tab: 9912'],
    ['run 0b0e8f5c-1c1d-4a52-9d0e-7a1b2c3d4e5f', 'run 9f8e7d6c-5b4a-4321-8765-0fedcba98765'],
    ['Saved /tmp/agent_x1/shot.png in 12ms', 'Saved /tmp/agent_q9/shot.png in 1.5 s'],
    ['Time left: 998 / 1000sec', 'Time left: 1000 / 1000sec'],
    ['\t*[12]<button />', '\t[40]<button />'],
    ['Clicked element 12 after {"elementId":"0-7"}', 'Clicked element 40 after {"elementId":"0-19"}'],
  ].reduce((both, pair) => both.map((text, at) => `${text}\n${pair[at]}`), ['', '']);
  const { post, events } = await (await numbered(saying(was!))).replay();
  await post(saying(now!));
  expect(events('replay.divergence')).toEqual([]);
});

test('a changed prompt is reported at its step, and the replay goes on', async () => {
  const { post, tap, events } = await (await numbered(saying('Go'), saying('Chat\n3 unread\nSend'))).replay();
  await post(saying('Go'));
  await fetch(`${tap.url}/models`);
  expect(await contentOf(post(saying('Chat\n4 unread\nSend')))).toBe('2');
  expect(events('replay.divergence').filter(({ what }) => what === 'prompt')).toMatchObject([
    { step: 2, message: 'The prompt differs in message 1 (user): recorded "3 unread", now "4 unread"' },
  ]);
});

test('a recorded error is served again', async () => {
  const { source, replay } = await recorded((_, response) =>
    response.writeHead(429, { 'retry-after': '2' }).end('Wait'),
  );
  await (await source.post(saying('Go'))).text();
  const response = await (await replay()).post(saying('Go'));
  expect([response.status, response.headers.get('retry-after'), await response.text()]).toEqual([429, '2', 'Wait']);
});

test.each(['upstream', 'agent'])('a stream that the %s cut off is cut off again', async (cutOffBy) => {
  let upstream: ServerResponse;
  const { source, replay } = await recorded((_, response) => {
    (upstream = response).writeHead(200, SSE_TYPE).write(chatEvent('Half'));
  });
  const play = async ({ post, events }: typeof source) => {
    const reader = (await post(saying('Go', { stream: true }))).body!.getReader();
    expect(Buffer.from((await reader.read()).value!).toString()).toBe(chatEvent('Half'));
    if (cutOffBy === 'agent') await reader.cancel();
    else {
      upstream.destroy();
      await expect(reader.read()).rejects.toThrow();
    }
    await expect.poll(() => events('model.response')).toMatchObject([{ cutOffBy, reply: { text: 'Half' } }]);
  };
  await play(source);
  await play(await replay());
});

test.each(['prompt', 'body'])('a damaged %s is the fault of the lab', async (what) => {
  const { source, replay } = await numbered(saying('Go'));
  const id = what === 'body' ? source.events('model.response')[0]!.body! : source.events('model.request')[0]!.prompt!;
  fs.writeFileSync(path.join(source.lab.folder, 'blobs', id.slice(0, 2), id.slice(2)), 'Rubbish');
  const { post, events } = await replay();
  expect(await contentOf(post(saying('Go')))).toContain('The cassette is damaged');
  expect(events('lab.fault')).toMatchObject([{ message: expect.stringContaining(`the ${what} of`) }]);
});
