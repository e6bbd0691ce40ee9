import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, test } from 'vitest';
import type { NewEvent } from '../../../../core/events.ts';
import { Scope } from '../../../../recorder/process/scope.ts';
import { addressFrom, startPrivateServer } from '../../../../recorder/surfaces/mobile/android/adb-server.ts';
import { startAdbTap, type AdbTap } from '../../../../recorder/taps/adb/adb-tap.ts';
import { dial, type Peer } from '../../../../recorder/taps/adb/wire.ts';
import { Workspace } from '../../../support/workspace.ts';
import { adb, plugIn, signal } from '../../surfaces/android/rig.ts';

describe.skipIf(!adb)('the adb tap', () => {
  const scope = new Scope();
  const events: NewEvent[] = [];
  const scripts: string[] = [];
  let tap: AdbTap;
  let serial: string;

  beforeAll(async () => {
    const workspace = new Workspace();
    scope.defer(() => workspace.remove());
    workspace.write('index.html', '');
    const server = await startPrivateServer(scope, signal);
    serial = (await plugIn(server, scope, workspace.folder)).address;
    const emit = (event: NewEvent) => events.push(event);
    tap = await startAdbTap({
      server: server.address,
      serial,
      exitCodes: true,
      sink: { now: () => 0, emit, put: () => '', fault: (message) => emit({ type: 'lab.fault', message }) },
      watcher: { begin: async ({ script }) => (scripts.push(script), () => {}) },
    });
    scope.defer(() => tap.close());
  });
  afterAll(() => scope.close());
  beforeEach(() => void (events.length = scripts.length = 0));

  async function open(...requests: string[]) {
    const client = await dial(addressFrom(tap.env));
    onTestFinished(() => void client.socket.destroy());
    for (const request of requests) expect(await client.ask(request)).toBeUndefined();
    return client;
  }
  async function rest(client: Peer) {
    let text = '';
    for (let chunk = await client.some(); chunk; chunk = await client.some()) text += chunk;
    return text;
  }
  const syncRequest = (id: string, text: string) =>
    Buffer.concat([Buffer.from(id), Buffer.from([text.length, 0, 0, 0]), Buffer.from(text)]);

  test('a list that is run one command at a time still stops at a failure', async () => {
    const list = 'input keyevent 224; cat /none && input keyevent 3; input keyevent 4 && echo end';
    expect(await rest(await open('host:transport-any', `shell:${list}`))).toMatch(/^cat: .*\nend\n$/);
    expect(scripts).toEqual(['input keyevent 224', 'cat /none', 'input keyevent 4', 'echo end']);
    expect(events).toMatchObject([{ type: 'agent.observation', command: list }]);
  });

  test('keys typed at a terminal are read as the line that they make', async () => {
    const client = await open(`host:transport:${serial}`, 'shell:');
    for (const key of 'input keyevent 44\x7f\rexit\r') await client.send(Buffer.from(key));
    await rest(client);
    expect(scripts).toEqual(['input keyevent 4']);
  });

  test('a command on stdin may span lines, and text that only looks like one is none', async () => {
    const client = await open('host:transport-any', 'exec:sh');
    await client.send(Buffer.from("echo 'a\ninput tap 1 2\n'\ninput text 'é\nb' >/dev/null 2>&1\nexit\n"));
    expect(await rest(client)).toBe('a\ninput tap 1 2\n\n');
    expect(scripts).toEqual(["input text 'é\nb' >/dev/null 2>&1"]);
  });

  test('a file transfer is followed through listings and failures', async () => {
    await rest(await open('host:transport-any', 'exec:echo hi > /sdcard/a'));
    const client = await open('host:transport-any', 'sync:');
    const requests = { LIST: '/sdcard', STAT: '/sdcard/a', RECV: '/sdcard/a' };
    await client.send(
      ...Object.entries(requests).map((entry) => syncRequest(...entry)),
      syncRequest('RECV', '/none'),
      syncRequest('QUIT', ''),
    );
    await rest(client);
    expect(events.slice(1)).toMatchObject([
      { command: 'pull /sdcard/a', isError: false, content: [{ text: 'hi\n' }] },
      { command: 'pull /none', isError: true },
    ]);
  });

  test('a tracker sees the device, and a client that does not speak adb is dropped', async () => {
    expect(await (await open('host:track-devices')).message()).toBe(`${serial}\tdevice\n`);
    expect(await (await open()).ask('host:transport-id:999')).toBe("no device with transport id '999'");
    expect(await (await open()).ask('host-serial:other:get-state')).toBe("device 'other' not found");
    const stranger = await open();
    await stranger.send(Buffer.from('GET / HTTP/1.1\r\n\r\n'));
    expect(await rest(stranger)).toBe('');
    expect(events.filter(({ type }) => type === 'lab.fault')).toEqual([]);
  });
});
