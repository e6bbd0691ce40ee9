import { spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { inPackage } from '../../../../recorder/package-root.ts';
import { MAX_MESSAGE_BYTES, MessageReader } from '../../../../recorder/taps/mcp/message-reader.ts';
import { watchLeftovers } from '../../../support/leftovers.ts';
import { Workspace } from '../../../support/workspace.ts';
import { callsIn, connect, FAILLAB, runsIn, SERVER, storedText } from './rig.ts';

const sdk = (name: string) => pathToFileURL(inPackage('node_modules/@modelcontextprotocol/sdk/dist/esm', name)).href;

test('records every kind of call and result, up to the death of the server', async () => {
  const workspace = Workspace.forTest();
  const leftovers = watchLeftovers();
  const key = randomBytes(12).toString('hex');
  const { client, use, log } = await connect(workspace, [], { ...leftovers.env, ROOMS_API_KEY: key });
  const long = '日本 é '.repeat(50_000);
  expect(await use('echo', long)).toBe(long);
  expect(await use('echo', key)).toBe(key);
  await use('picture');
  await use('structured');
  await use('fail');
  await expect(client.callTool({ name: 7 as never })).rejects.toThrow('MCP error');
  expect(await Promise.all([use('wait'), use('roots').then(() => use('release'))])).toEqual(['released', 'releasing']);
  const cancel = new AbortController();
  const hanging = use('hang', undefined, cancel.signal);
  await use('echo', 'meanwhile');
  cancel.abort('Too slow');
  await expect(hanging).rejects.toThrow('Too slow');
  for await (const message of client.experimental.tasks.callToolStream({ name: 'later', arguments: {} }, undefined, {
    task: {},
  }))
    expect(message.type).not.toBe('error');
  await expect(use('die')).rejects.toThrow('Connection closed');

  const [run] = runsIn(workspace);
  expect(callsIn(workspace, run)).toEqual([
    ['echo', long],
    ['echo', '{env:ROOMS_API_KEY}'],
    ['picture', 'A memo'],
    ['structured', '{"rooms":2}'],
    ['fail', '! No such room'],
    ['', expect.stringMatching(/^! MCP error -32\d+/)],
    ['wait', 'released'],
    ['roots', 'file:///rooms'],
    ['release', 'releasing'],
    ['hang', '! The client cancelled this call. Too slow'],
    ['echo', 'meanwhile'],
    ['later', 'done at last'],
    ['die', '! The server exited with 3 before it answered.\nOut of rooms'],
  ]);
  const [image, audio] = workspace.events(run, 'tool.result')[2].content;
  expect([image, audio]).toMatchObject([{ mime: 'image/png', width: 1, height: 1 }, { kind: 'audio' }]);
  expect(workspace.lab.blobs.get(image.blob)?.toString('latin1', 1, 4)).toBe('PNG');
  expect(run).toMatchObject({ outcome: 'crashed', steps: 13, exit: { code: 3 } });
  expect(run.versions).toMatchObject({ 'mcp-client': 'sample-client 1.0', 'mcp-server': 'sample-server 2.0' });
  expect(storedText(workspace, run)).not.toContain(key);
  expect(log()).toContain('Out of rooms');
  await expect.poll(leftovers.list).toEqual([]);
});

test('joins the run of a client that strips the environment, and gives the server its browser', async () => {
  const workspace = Workspace.forTest();
  const leftovers = watchLeftovers();
  const task = workspace.task('<button onclick="this.after(`Sent`)">Send</button>', { oracle: [{ text: 'Sent' }] });
  const agent = workspace.script(`
    import { Client } from '${sdk('client/index.js')}';
    import { StdioClientTransport } from '${sdk('client/stdio.js')}';
    const client = new Client({ name: 'agent', version: '1' });
    // Through a shell that stays, as npx does, so that the parent's environment is stripped too.
    const args = ['-c', '"$@"; true', 'sh', process.execPath, ...${JSON.stringify([FAILLAB, 'mcp', '--', ...SERVER])}];
    await client.connect(new StdioClientTransport({ command: 'sh', args }));
    for (const [name, text] of [['variable', 'FAILLAB_INSTRUCTION'], ['echo', process.env.LAB_TOKEN], ['click', 'Send']])
      await client.callTool({ name, arguments: { text } });
    process.exit();`);
  const env = { ...leftovers.env, LAB_TOKEN: randomBytes(12).toString('hex') };
  const run = await workspace.json(['record', task, '--', ...agent], { env });

  expect(run).toMatchObject({ outcome: 'passed', steps: 3, actions: [{ type: 'click', target: { name: 'Send' } }] });
  expect(callsIn(workspace, run)).toEqual([
    ['variable', 'Do it.'],
    ['echo', '{env:LAB_TOKEN}'],
    ['click', 'clicked'],
  ]);
  const [called, returned] = [workspace.events(run, 'tool.call')[2].t, workspace.events(run, 'tool.result')[2].t];
  const press = workspace.events(run, 'input').find(({ input }) => input.kind === 'pointer')!;
  expect([called < press.t, press.t < returned]).toEqual([true, true]);
  expect(workspace.lab.runIds()).toEqual([run.id]);
  await expect.poll(leftovers.list).toEqual([]);
});

test('passes on bytes that are no messages, and keeps no run of a session without calls', () => {
  const workspace = Workspace.forTest();
  const input = Buffer.concat([Buffer.from('{ "id": 1,  "method": "ping" }\r\n\n[1]\n'), randomBytes(300_000)]);
  const { stdout, status } = spawnSync(
    process.execPath,
    [FAILLAB, 'mcp', '--json', '--dir', workspace.lab.folder, '--', 'cat'],
    { input },
  );
  expect([stdout.equals(input), status]).toEqual([true, 0]);
  expect(workspace.lab.runIds()).toEqual([]);
});

test('says what is wrong with its command, on stderr alone', async () => {
  const workspace = Workspace.forTest();
  const mistakes = {
    "Give the server's command": [],
    '"no-such-server" could not be started': ['--', 'no-such-server'],
    'absent.yaml': ['--task', 'absent.yaml', '--', 'cat'],
  };
  for (const [message, args] of Object.entries(mistakes)) {
    expect(await workspace.faillab(['mcp', ...args])).toEqual({
      code: 2,
      stdout: '',
      stderr: expect.stringContaining(message),
    });
  }
});

test('reads messages that are split or batched, and passes over one that is too long', () => {
  let tooLong = 0;
  const reader = new MessageReader(() => tooLong++);
  const bytes = Buffer.from('{"a":"日"}\r\nnoise\n[{"b":1},{"c":2}]\n');
  expect([...bytes].flatMap((byte) => reader.push(Buffer.of(byte)))).toEqual([{ a: '日' }, { b: 1 }, { c: 2 }]);
  reader.push(Buffer.alloc(MAX_MESSAGE_BYTES + 1, 'x'));
  expect([reader.push(Buffer.from('\n{"d":3}\n')), tooLong]).toEqual([[{ d: 3 }], 1]);
});
