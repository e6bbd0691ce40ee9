import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { Workspace } from '../support/workspace.ts';

describe('doctor', () => {
  test('starts each program, and gives its version', async () => {
    const { ok, checks } = await Workspace.forTest().json(['doctor', '--check']);
    expect(ok).toBe(true);
    expect(checks.filter(({ required }) => required)).toMatchObject([
      { name: 'Chromium', detail: expect.stringMatching(/^\d+\.\d+/), fix: null },
      { name: 'ffmpeg', fix: null },
    ]);
  });

  test('a setting that names nothing is the thing to mend', async () => {
    const { code, stdout } = await Workspace.forTest().faillab(['doctor', '--check'], {
      FAILLAB_FFMPEG: 'no-such-encoder',
    });
    expect([code, stdout]).toEqual([
      1,
      expect.stringMatching(/✗ +ffmpeg .*no-such-encoder[^]*correct or unset FAILLAB_FFMPEG/),
    ]);
  });

  describe.skipIf(process.platform !== 'linux')('--fix', () => {
    /** A machine with no Xvfb, whose apt-get notes its arguments and supplies one. The settings rule out downloads. */
    function machine(uid: number) {
      const space = Workspace.forTest();
      const bin = path.join(space.folder, 'bin');
      fs.chmodSync(space.write('bin/apt-get', `#!/bin/sh\necho "$@" >> calls\n/bin/cp "$0" bin/Xvfb`), 0o755);
      const user = space.write('user.cjs', `process.getuid = () => ${uid}`);
      const settings = { FAILLAB_CHROMIUM: 'none', FAILLAB_FFMPEG: 'none', ELECTRON_OVERRIDE_DIST_PATH: 'none' };
      const calls = () =>
        fs.existsSync(`${space.folder}/calls`) ? fs.readFileSync(`${space.folder}/calls`, 'utf8') : '';
      return {
        calls,
        fix: () =>
          space.faillab(['doctor', '--fix', '--all'], { PATH: bin, NODE_OPTIONS: `--require "${user}"`, ...settings }),
      };
    }

    test('says what it installs, and checks again', async () => {
      const { fix, calls } = machine(0);
      const { stdout, stderr } = await fix();
      expect(stderr).toMatch(/Installing .*Xvfb.* from the system's packages/);
      expect(calls()).toMatch(/^update.*\ninstall -y .*xvfb/);
      expect(stdout).toMatch(/✓ +Xvfb/);
    });

    test('without the right to install, prints the one command', async () => {
      const { fix, calls } = machine(1000);
      const { code, stderr } = await fix();
      expect(stderr).toMatch(/^ {2}sudo apt-get update -qq && sudo apt-get install -y .*xvfb/m);
      expect([code, calls()]).toEqual([125, '']);
    });
  });
});
