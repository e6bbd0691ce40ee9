import { execFile } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { onPath } from '../../recorder/programs.ts';
import { inPackage } from '../../recorder/package-root.ts';
import type { Need } from './needs.ts';

const PRIVATE = 'desktop tasks';
const EXAMPLES = 'the desktop examples and tests';
const LIBRARY = "the defect library's desktop cases";
const run = promisify(execFile);

function program(name: string, purpose: string, [apt, dnf = apt, pacman = dnf]: [string, string?, string?]): Need {
  const check = (): string => {
    const file = onPath(name);
    if (!file) throw new Error('not found');
    return file;
  };
  return { name, purpose, level: 'extra', check, packages: { 'apt-get': [apt], dnf: [dnf], pacman: [pacman] } };
}

const NUT: Need = {
  name: 'nut-js',
  purpose: 'replaying input on a desktop',
  level: 'extra',
  // Loading it touches no screen, but fails where its native part was not built for this machine.
  check: () =>
    run(process.execPath, ['-e', "require('@nut-tree-fork/nut-js')"], { cwd: inPackage() }).then(
      () => 'loads',
      ({ stderr = '' }: { stderr?: string }) => {
        throw new Error(`does not load: ${/^\w*Error: (.*)/m.exec(stderr)?.[1] ?? 'its process ended'}`);
      },
    ),
  packages: { 'apt-get': ['libxtst6'], dnf: ['libXtst'], pacman: ['libxtst'] },
};

const LINUX: Need[] = [
  program('Xvfb', PRIVATE, ['xvfb', 'xorg-x11-server-Xvfb', 'xorg-server-xvfb']),
  program('openbox', PRIVATE, ['openbox']),
  program('dbus-daemon', PRIVATE, ['dbus', 'dbus-daemon', 'dbus']),
  {
    name: 'AT-SPI',
    purpose: "desktop apps' accessibility trees",
    level: 'extra',
    check() {
      const folders = [...(process.env.XDG_DATA_DIRS?.split(':') ?? []), '/usr/local/share', '/usr/share'];
      const service = folders
        .map((folder) => path.join(folder, 'dbus-1/services/org.a11y.Bus.service'))
        .find(fs.existsSync);
      if (!service) throw new Error('not found');
      return service;
    },
    packages: { 'apt-get': ['at-spi2-core'], dnf: ['at-spi2-core'], pacman: ['at-spi2-core'] },
  },
  ...['xdotool', 'mousepad', 'galculator'].map((name) => program(name, `${LIBRARY}, and ${EXAMPLES}`, [name])),
  program('xclip', EXAMPLES, ['xclip']),
  program('gjs', LIBRARY, ['gjs']),
];

/** macOS grants these to the app that the lab was started from. Neither call prompts. */
function permission(name: string, framework: string, call: string): Need {
  const script = `ObjC.import('${framework}'); ObjC.bindFunction('${call}', ['bool', []]); $.${call}()`;
  return {
    name: `${name} permission`,
    purpose: 'tasks with `display: host`',
    level: 'extra',
    async check() {
      const { stdout } = await run('osascript', ['-l', 'JavaScript', '-e', script]);
      if (stdout.trim() === 'true') return 'granted';
      throw new Error(
        `not granted. Allow your terminal under System Settings > Privacy & Security > ${name}, then restart it`,
      );
    },
    packages: {},
  };
}

const MAC: Need[] = [
  permission('Screen Recording', 'CoreGraphics', 'CGPreflightScreenCaptureAccess'),
  permission('Accessibility', 'ApplicationServices', 'AXIsProcessTrusted'),
];

export const DESKTOP_NEEDS: Need[] = [
  ...(process.platform === 'linux' ? LINUX : process.platform === 'darwin' ? MAC : []),
  NUT,
];
