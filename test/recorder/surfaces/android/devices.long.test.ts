import net from 'node:net';
import path from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import type { Run } from '../../../../core/run.ts';
import { Scope } from '../../../../recorder/process/scope.ts';
import { addressFrom, startPrivateServer, AdbServer } from '../../../../recorder/surfaces/mobile/android/adb-server.ts';
import { filmDevice, type FilmOptions } from '../../../../recorder/surfaces/mobile/android/film-device.ts';
import { SITE_PACKAGE } from '../../../../recorder/surfaces/mobile/virtual-phone/phone.ts';
import { adbEnv } from '../../../../recorder/taps/adb/adb-tap.ts';
import { listen, type AdbAddress } from '../../../../recorder/taps/adb/wire.ts';
import { probeFfmpeg } from '../../../../recorder/video/ffmpeg.ts';
import { watchLeftovers } from '../../../support/leftovers.ts';
import { framesOf } from '../../../support/video.ts';
import { Workspace } from '../../../support/workspace.ts';
import { adb, adbAgent, FORM, inWords, plugIn, signal } from './rig.ts';

/** The lab starts a server where none answers, and that one must not look for the machine's own devices. */
function pointedAt(address: AdbAddress, { folder }: Workspace) {
  return { ...adbEnv(address, ''), HOME: folder, ADB_MDNS: '0', ADB_USB: '0', ADB_EMU: '0' };
}

test("the user's server is found as adb finds it", () => {
  expect(addressFrom({})).toEqual({ host: '127.0.0.1', port: 5037 });
  expect(addressFrom({ ANDROID_ADB_SERVER_PORT: '7' })).toEqual({ host: '127.0.0.1', port: 7 });
  expect(addressFrom({ ADB_SERVER_SOCKET: 'tcp:[::1]:8', ANDROID_ADB_SERVER_PORT: '7' })).toEqual({
    host: '::1',
    port: 8,
  });
  expect(() => addressFrom({ ADB_SERVER_SOCKET: '5037' })).toThrow('Use tcp:PORT');
  expect(() => addressFrom({ ANDROID_ADB_SERVER_PORT: 'x' })).toThrow('no port');
});

test.skipIf(!adb || process.platform !== 'linux')("the user's server is started if it is not running", async () => {
  const workspace = Workspace.forTest();
  const leftovers = watchLeftovers();
  const started = () => leftovers.list().flatMap((entry) => /^process (\d+)$/.exec(entry)?.[1] ?? []);
  onTestFinished(() => started().forEach((pid) => process.kill(Number(pid), 'SIGKILL')));
  const probe = net.createServer();
  const address = await listen(probe);
  await new Promise((resolve) => probe.close(resolve));
  const env = { ...leftovers.env, ...pointedAt(address, workspace) };
  const task = workspace.task('', { surface: 'mobile', start: { device: 'any' } });
  const run = await workspace.json(['record', task, '--', ...workspace.script('')], { env, code: 125 });
  expect(run.problem).toContain('No Android device is connected');
  expect(await new AdbServer(address).problem()).toBeUndefined();
});

describe.skipIf(!adb)('devices on a shared adb server', () => {
  const scope = new Scope();
  let workspace: Workspace;
  let server: AdbServer;
  let one: Awaited<ReturnType<typeof plugIn>>;
  let two: typeof one;

  beforeAll(async () => {
    workspace = new Workspace();
    scope.defer(() => workspace.remove());
    workspace.task(`${FORM}<script>localStorage.starts = Number(localStorage.starts ?? 0) + 1</script>`);
    server = await startPrivateServer(scope, signal);
    const plug = () => plugIn(server, scope, path.join(workspace.folder, 'site'));
    [one, two] = await Promise.all([plug(), plug()]);
  });
  afterAll(() => scope.close());

  function lab([command, ...options]: string[], start: object, code = '', exit = 0) {
    const task = {
      id: 'device',
      surface: 'mobile',
      instruction: 'Do it.',
      start,
      settle: 0.1,
      oracle: [{ element: { name: 'Name' } }],
    };
    const args = [command, workspace.write('task.json', JSON.stringify(task)), ...options];
    return workspace.json([...args, '--', ...adbAgent(workspace, code)], {
      env: pointedAt(server.address, workspace),
      code: exit,
    });
  }
  const starts = async () => (await one.evaluate('Number(localStorage.starts)')).shown;

  test('an agent has its own device only, cannot stop the server, and gets every dump', async () => {
    const run = await lab(
      ['record'],
      { device: one.address, app: SITE_PACKAGE },
      `const said = {
        devices: adb('devices').stdout.trim().split('\\n').slice(1),
        other: adb('-s', '${two.address}', 'shell', 'input keyevent HOME').stderr,
        disconnect: adb('disconnect').stderr,
        killed: adb('kill-server').status,
      };
      delete process.env.ANDROID_SERIAL;
      said.serial = adb('get-serialno').stdout.trim();
      said.byId = adb('-t', /transport_id:(\\d+)/.exec(adb('devices', '-l').stdout)[1], 'shell', 'echo ok').stdout;
      // Each tap sets off a dump of the lab's own, just as the agent asks for its next.
      for (const name of ['Name', 'Next', 'Name', 'Send']) adb('shell', 'input tap ' + at(name));
      console.log(JSON.stringify(said));`,
    );
    expect(run.outcome, workspace.output(run) + run.problem).toBe('passed');
    expect(JSON.parse(workspace.output(run))).toEqual({
      devices: [`${one.address}\tdevice`],
      other: expect.stringContaining(`device '${two.address}' not found`),
      disconnect: expect.stringContaining('does not pass on'),
      killed: 0,
      serial: one.address,
      byId: 'ok\n',
    });
    expect([...(await server.devices()).values()]).toEqual(['device', 'device']);
    expect(inWords(run)).toEqual(
      ["textbox 'Name'", "button 'Next'", "textbox 'Name'", "button 'Send'"].map((it) => `click ${it}`),
    );
    expect(run.warnings.join()).not.toContain('video');
    expect(framesOf(run.video).length).toBeGreaterThan(2);
  });

  test('an app is restarted by default, and wiped only when the task asks', async () => {
    const start = { device: one.address, app: SITE_PACKAGE };
    await lab(['record'], { ...start, reset: 'clear' });
    expect(await starts()).toBe('1');
    await lab(['record'], start);
    expect(await starts()).toBe('2');
    const run = await lab(
      ['record'],
      { ...start, reset: { command: [adb, 'shell', 'echo reset > /sdcard/mark'] } },
      `adb('shell', 'pm clear com.example.other')`,
    );
    expect([await starts(), await one.device.text('cat /sdcard/mark')]).toEqual(['2', 'reset']);
    const replay = await workspace.json(['replay', run.id, '--mode', 'actions', '-n', '1'], {
      env: pointedAt(server.address, workspace),
    });
    expect(replay.runs[0].divergences[0].message).toContain('wipes data on a real device');
  });

  test('a campaign is shared between devices, and each takes one run at a time', async () => {
    const { runs } = await lab(['run', '-n', '3', '--jobs', '3'], { device: 'any', app: SITE_PACKAGE });
    const turns = (runs as Run[]).map((run) => {
      const [opened, judged] = [workspace.events(run, 'window')[0], workspace.events(run, 'oracle')[0]];
      const [from, to] = [opened, judged].map(({ t }) => Date.parse(run.createdAt) + t);
      return { device: run.versions.device, from, to };
    });
    expect(new Set(turns.map(({ device }) => device)).size).toBe(2);
    const clashes = turns.filter((a) =>
      turns.some((b) => a !== b && a.device === b.device && a.from < b.to && b.from < a.to),
    );
    expect(clashes).toEqual([]);
  });

  async function film(device: FilmOptions['device'], limitSeconds?: number) {
    const filming = new Scope();
    onTestFinished(async () => void (await filming.close()));
    const [frames, events]: [number[], object[]] = [[], []];
    const sink = { now: () => performance.now(), emit: (event: object) => events.push(event) };
    const onFrame = (_: Buffer, t: number) => frames.push(t);
    filmDevice({
      device,
      ffmpeg: await probeFfmpeg(),
      size: { width: 90, height: 200 },
      scope: filming,
      sink,
      onFrame,
      limitSeconds,
    });
    return { frames, events };
  }

  test("the video goes on past screenrecord's time limit", async () => {
    const { frames, events } = await film(one.device, 2);
    await expect.poll(() => frames.at(-1)! - frames[0]).toBeGreaterThan(3000);
    expect(events).toEqual([]);
  });

  test('without screenrecord the video is made of screenshots, and says so', async () => {
    const { frames, events } = await film({
      stream: (script, ...rest) => one.device.stream(`no-${script}`, ...rest),
      bytes: (script) => one.device.bytes(script),
    });
    await expect.poll(() => frames.length).toBeGreaterThan(0);
    expect(events).toMatchObject([{ type: 'capture.missing', reason: expect.stringContaining('not found') }]);
  });

  /** A phone that is not ready: it gives these answers to adb's first messages, and then says nothing. */
  async function unready(answers: Buffer[], state: string) {
    const listener = net.createServer((socket) => {
      let heard = '';
      socket.on('error', () => {});
      socket.on('data', (data) => {
        const count = () => heard.match(/CNXN|AUTH/g)?.length ?? 0;
        const before = count();
        heard += data.toString('latin1');
        socket.write(Buffer.concat(answers.slice(before, count())));
      });
    });
    scope.defer(() => void listener.close());
    const serial = Object.values(await listen(listener)).join(':');
    void server.query(`host:connect:${serial}`).catch(() => {});
    await expect.poll(async () => (await server.devices()).get(serial)).toBe(state);
    return serial;
  }

  test('a device that cannot be used makes the run invalid, with the cause and the fix', async () => {
    const challenge = Buffer.alloc(44);
    [0x48545541, 1, 0, 20, 0, 0xb7abaabe].forEach((word, index) => challenge.writeUInt32LE(word, index * 4));
    const device = [await unready([challenge, challenge], 'unauthorized'), await unready([], 'offline'), 'absent'];
    const { outcome, problem } = await lab(['record'], { device }, '', 125);
    expect(outcome).toBe('invalid');
    expect(problem).toContain(`${device[0]} is unauthorised. Unlock it`);
    expect(problem).toMatch(new RegExp(`${device[1]} is (offline|not connected)`));
    expect(problem).toContain('absent is not connected. Plug it in');
    const missing = await lab(['record'], { device: one.address, app: 'com.example.none' }, '', 125);
    expect(missing.problem).toContain('com.example.none is not installed');
  });

  test('a device that is unplugged ends its run as invalid', async () => {
    const agent = `adb('shell', 'echo here > /sdcard/agent'); setInterval(() => {}, 1000);`;
    const running = lab(['record'], { device: two.address }, agent, 125);
    await expect.poll(() => two.device.text('cat /sdcard/agent')).toBe('here');
    two.unplug();
    expect(await running).toMatchObject({
      outcome: 'invalid',
      problem: expect.stringContaining('lost during the run'),
    });
  });
});
