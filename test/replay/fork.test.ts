import http from 'node:http';
import { json } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { closeServer, listenOnLoopback } from '../../recorder/loopback.ts';
import { Workspace } from '../support/workspace.ts';

const KEY = 'sk-the-real-one-0123456789';
const AGENT = `for (const content of ['one', 'two', 'three']) {
  const response = await fetch(process.env.OPENAI_BASE_URL + '/chat/completions', {
    method: 'POST', headers: { authorization: 'Bearer ' + process.env.OPENAI_API_KEY },
    body: JSON.stringify({ model: 'scripted', messages: [{ role: 'user', content }] }) });
  console.log((await response.json()).choices[0].message.content);
}`;

/** A scripted model that signs its replies, and notes each prompt with the key that it came with. */
async function model(name: string) {
  const heard: string[] = [];
  const server = http.createServer(async (request, response) => {
    const { messages } = (await json(request)) as { messages: { content: string }[] };
    heard.push(`${messages[0].content} ${request.headers.authorization}`);
    const message = { role: 'assistant', content: `${name} ${messages[0].content}` };
    response.setHeader('content-type', 'application/json').end(JSON.stringify({ choices: [{ message }] }));
  });
  onTestFinished(() => closeServer(server));
  return { url: `http://127.0.0.1:${await listenOnLoopback(server)}/v1`, heard };
}

test("a fork plays the cassette up to its step, and only from there calls the model, with the user's key", async () => {
  const workspace = Workspace.forTest();
  const [then, now] = [await model('then'), await model('now')];
  const source = await workspace.record(
    workspace.task('<p>Hi', { settle: 0.05 }),
    workspace.script(AGENT),
    '--upstream',
    then.url,
  );

  const args = ['replay', source.id, '-n', '1', '--upstream', now.url, '--live-from'];
  const { stdout, stderr } = await workspace.faillab([...args, '2', '--json'], { OPENAI_API_KEY: KEY });
  const { mode, runs } = JSON.parse(stdout);
  expect(stderr).toContain(`the cassette up to step 1, the real model from step 2.\nModel traffic goes to ${now.url}`);
  expect({ mode, run: runs[0] }).toMatchObject({ mode: 'live', run: { liveFrom: 2, divergences: [] } });
  expect(workspace.output(runs[0])).toBe('then one\nnow two\nnow three\n');
  expect(now.heard).toEqual([`two Bearer ${KEY}`, `three Bearer ${KEY}`]);
  expect(then.heard).toHaveLength(3);
  const sources = workspace.events(runs[0], 'model.response').map((response) => response.source);
  expect(sources).toEqual(['cassette', 'upstream', 'upstream']);
  expect(JSON.stringify(workspace.lab.events(runs[0].id))).not.toContain(KEY);

  const beyond = await workspace.faillab([...args, '5']);
  expect(beyond).toMatchObject({ code: 2, stderr: expect.stringContaining('Give a step from 1 to 3, or 4') });
});
