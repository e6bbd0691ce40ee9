import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { AdbServerClient } from '@yume-chan/adb';
import { AdbServerNodeTcpConnector } from '@yume-chan/adb-server-node-tcp';
import { PNG } from 'pngjs';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { onPath } from '../../../../recorder/programs.ts';
import { hasAdb, nodesOf, startRig, type Rig } from './rig.ts';

describe.skipIf(!hasAdb)('the virtual phone as an adb device', () => {
  let rig: Rig;

  beforeAll(async () => void (rig = await startRig()));
  afterAll(() => rig?.close());

  test('is listed with its model', async () => {
    expect((await rig.adb(['devices', '-l'])).stdout).toMatch(/127\.0\.0\.1:\d+ +device .*model:Virtual_Phone/);
  });

  test.each([
    [`echo 'a  b' "c $EXTERNAL_STORAGE" d\\ e '' \\$x`, 'a  b c /sdcard d e  $x\n'],
    ['false && echo no || echo yes; echo $?; ! true; echo $?', 'yes\n0\n1\n'],
    ['X="1  2"; echo $X "$X" $(echo a) `echo b` $((2 * (3 + 4)))', '1 2 1  2 a b 14\n'],
    ['for i in $(seq 5); do if [ $i = 2 ]; then continue; elif [ $i -gt 3 ]; then break; fi; echo $i; done', '1\n3\n'],
    ['i=0; while [ $i -lt 2 ]; do i=$((i + 1)); done; (exit 4); echo $i $?', '2 4\n'],
    ['seq 20 | grep -v 1 | head -n 4 | tail -2', '4\n5\n'],
    ['seq 12 | grep -E "^(2|11)$"; seq 3 | grep -c "1\\|3"; seq 5 | grep -A1 3', '2\n11\n2\n3\n4\n'],
    [
      'cd /sdcard/Music; echo a > x.txt; echo b >> x.txt; cat < x.txt; ls *.txt; rm *.txt; ls | wc -l',
      'a\nb\nx.txt\n0\n',
    ],
    [
      'cat /absent 2>&1 | grep -o "No such file"; ls /absent 2>/dev/null; sh -c "echo in; exit 1" || echo out',
      'No such file\nin\nout\n',
    ],
    [
      'sleep 0.01; wm size; wm density; getprop ro.build.version.sdk',
      'Physical size: 720x1600\nPhysical density: 320\n33\n',
    ],
    [
      'settings put system a b; settings get system a; settings delete system a; settings get system a',
      'b\nDeleted 1 rows\nnull\n',
    ],
    [
      'pm list packages -3 no; pm path com.android.settings',
      'package:lab.phone.notes\npackage:/system/app/com.android.settings/base.apk\n',
    ],
    ['cmd package resolve-activity --brief com.android.settings | tail -n 1', 'com.android.settings/.Settings\n'],
    [
      'ime set com.android.adbkeyboard/.AdbIME >/dev/null; settings get secure default_input_method',
      'com.android.adbkeyboard/.AdbIME\n',
    ],
  ])('runs %s', async (script, output) => {
    expect(await rig.sh(script)).toBe(output);
  });

  test.each([
    ['curl', 127, '/system/bin/sh: curl: inaccessible or not found'],
    ["input text it's", 1, 'no closing quote'],
    ['input text a(b)', 1, "syntax error: unexpected '('"],
    ['input tap 1', 255, 'Argument expected after "1"'],
    ['input tap a b', 255, 'Invalid arguments for command: tap'],
    ['cat /etc/hosts', 1, 'cat: /etc/hosts: No such file or directory'],
    ['echo a > /x', 1, 'Read-only file system'],
    ['am start -n a.b/.C', 1, 'Activity class {a.b/a.b.C} does not exist'],
    ['monkey -p a.b 1', 252, 'No activities found to run'],
    ['pm install /sdcard/a.apk', 1, 'runs no APKs'],
    ['wm size 1x1', 1, 'not supported by the virtual phone'],
    ['screenrecord --time-limit 181 -', 2, 'outside acceptable range'],
  ])('refuses %s', async (script, code, message) => {
    expect(await rig.adb(['shell', script])).toMatchObject({ code, stderr: expect.stringContaining(message) });
  });

  test('takes commands on stdin, with and without a terminal', async () => {
    const script = 'echo "a\nb" &&\n echo c\nnothing\nexit 3\necho never\n';
    expect(await rig.adb(['shell'], script)).toMatchObject({
      code: 3,
      stdout: 'a\nb\nc\n',
      stderr: expect.stringContaining('nothing'),
    });
    const { stdout } = await rig.adb(['shell', '-tt'], 'wm sizx\x7fe\rexit\r');
    expect(stdout).toContain('virtual_phone:/ $ ');
    expect(stdout).toContain('Physical size: 720x1600\r\n');
    expect(await rig.adb(['shell', '-x', 'echo a; ls /absent'])).toMatchObject({
      code: 0,
      stdout: 'a\nls: /absent: No such file or directory\n',
    });
  });

  test('pushes, lists and pulls files of several payloads', async () => {
    const content = randomBytes(2_500_000);
    const [source, copy] = [path.join(rig.folder, 'source'), path.join(rig.folder, 'copy')];
    fs.writeFileSync(source, content);
    expect((await rig.adb(['push', source, '/sdcard/new/日 本.bin'])).code).toBe(0);
    expect(await rig.sh('ls -l /storage/emulated/0/new')).toMatch(/ 2500000 .* 日 本\.bin\n/);
    expect((await rig.adb(['pull', '/sdcard/new', copy])).code).toBe(0);
    expect(fs.readFileSync(path.join(copy, '日 本.bin')).equals(content)).toBe(true);
    await rig.adb(['shell', 'cat > /sdcard/piped'], content);
    expect((await rig.adb(['exec-out', 'cat /sdcard/piped'])).bytes.equals(content)).toBe(true);

    for (const [args, reason] of [
      [['pull', source, copy], 'does not exist'],
      [['push', source, '/system/x'], 'Read-only'],
    ] as const) {
      const { code, stdout, stderr } = await rig.adb([...args]);
      expect([code, stdout + stderr]).toEqual([1, expect.stringContaining(reason)]);
    }
  });

  test('gives one picture as PNG, as a file and raw', async () => {
    const png = PNG.sync.read(await rig.screenshot());
    const file = (await rig.adb(['exec-out', 'screencap /sdcard/s.png; cat /sdcard/s.png'])).bytes;
    const raw = (await rig.adb(['exec-out', 'screencap'])).bytes;
    expect([0, 4, 8].map((at) => raw.readUInt32LE(at))).toEqual([720, 1600, 1]);
    expect(raw.subarray(16).equals(png.data)).toBe(true);
    expect(PNG.sync.read(file).data.equals(png.data)).toBe(true);
  });

  test('dumps to a file or the terminal, one dump at a time', async () => {
    const { stdout } = await rig.adb(['exec-out', 'uiautomator dump /dev/tty']);
    expect(stdout).toMatch(/^<\?xml .*<\/hierarchy>UI hierchary dumped to: \/dev\/tty\n$/);
    // Either may get there first.
    const dump = (name: string) => `(uiautomator dump /sdcard/${name}.xml; echo $?)`;
    const both = await rig.adb(['shell', `${dump('a')} & ${dump('b')}; wait`]);
    const [first, second, dumped] = both.stdout.trim().split('\n').sort();
    expect([first, second]).toEqual(['0', '137']);
    expect(dumped).toMatch(/^UI hierchary dumped to: \/sdcard\/[ab]\.xml$/);
    expect(both.stderr).toContain('already registered');
    expect(nodesOf(await rig.sh(`cat ${dumped.split(' ').at(-1)}`))[0]).toMatchObject({
      package: 'lab.phone.launcher',
      box: [0, 0, 720, 1600],
    });
  });

  test.skipIf(!onPath('ffprobe'))('records H.264 up to its time limit', async () => {
    const { bytes } = await rig.adb(['exec-out', 'screenrecord --output-format=h264 --time-limit 1 -']);
    const args =
      '-v error -f h264 -count_frames -show_entries stream=codec_name,width,height,nb_read_frames -of csv=p=0 -';
    expect(String(execFileSync('ffprobe', args.split(' '), { input: bytes })).trim()).toBe('h264,720,1600,10');
  });

  test('serves @yume-chan/adb', async () => {
    const client = new AdbServerClient(new AdbServerNodeTcpConnector({ host: '127.0.0.1', port: rig.port }));
    const adb = await client.createAdb({ serial: rig.phone.address });
    expect(await adb.getProp('ro.product.model')).toBe('Virtual Phone');
    expect(await adb.subprocess.shellProtocol!.spawnWaitText('echo a; exit 5')).toMatchObject({
      stdout: 'a\n',
      exitCode: 5,
    });
    const sync = await adb.sync();
    expect((await sync.readdir('/sdcard')).map(({ name }) => name)).toContain('Download');
    await sync.dispose();
    await adb.close();
  });

  test('drops what is not adb, and is gone once unplugged', async () => {
    await expect(fetch(`http://${rig.phone.address}/`)).rejects.toThrow();
    expect(await rig.sh('echo still here')).toBe('still here\n');
    const endless = rig.adb(['shell', 'touch /sdcard/began; while true; do :; done']);
    await expect.poll(() => rig.sh('ls /sdcard')).toContain('began');
    rig.phone.unplug();
    await endless;
    expect((await rig.adb(['shell', 'true'])).stderr).toMatch(/offline|not found|no devices|closed/);
    expect(rig.errors).toEqual([]);
  });
});
