import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { inPackage } from '../../recorder/package-root.ts';
import { hasAdb, startRig } from '../recorder/surfaces/virtual-phone/rig.ts';
import { pythonWith } from './install.ts';

test.skipIf(!hasAdb)("adbutils understands the virtual phone's answers", async () => {
  const python = pythonWith('adbutils-client', ['adbutils']);
  const rig = await startRig();
  onTestFinished(async () => void (await rig.close()));
  const script = inPackage('test/recorder/surfaces/virtual-phone/adbutils_user.py');
  const { stdout } = await promisify(execFile)(python, [script, `${rig.port}`]);
  expect(JSON.parse(stdout)).toEqual({
    model: 'Virtual Phone',
    app: 'com.android.settings',
    typed: true,
    screenshot: [720, 1600],
    on: true,
    battery: 100,
    version: '1.0',
    listed: true,
    files: ['a.txt'],
    pulled: 'pushed',
    codes: [127, 3],
    turned: [1, 1600, 720],
  });
});
