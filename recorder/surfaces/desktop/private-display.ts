import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { LabFault, messageOf } from '../../../core/errors.ts';
import type { Size } from '../../../core/ui.ts';
import { COOKIE_KIND, type XAddress } from '../../../tasks/linux-desktop/x11/connection.ts';
import { tailOf, type Scope } from '../../process/scope.ts';
import { onPath } from '../../programs.ts';
import { TIMED_OUT, within } from '../../waiting.ts';

export interface PrivateDisplay {
  address: XAddress;
  /** What leads a program to this display and its session bus, and away from the user's. */
  env: Record<string, string>;
  /** The same, with a HOME of its own. */
  appEnv: NodeJS.ProcessEnv;
}

const START_PATIENCE_MS = 60_000;
/** Xvfb removes its socket only if it is asked to end. */
const GRACE_MS = 3000;
const FAMILY_LOCAL = 256;
/** One workspace, and windows that open in the same place in every run. The bindings are Openbox's built-in ones. */
const OPENBOX_SETTINGS = `<openbox_config xmlns="http://openbox.org/3.4/rc">
  <placement><policy>Smart</policy><center>yes</center></placement>
  <desktops><number>1</number></desktops>
  <theme><animateIconify>no</animateIconify></theme>
</openbox_config>`;

/** Starts Xvfb, a session bus and a window manager, which pass `inherited` on to any app that they start. `onLoss` hears of any of them ending. */
export async function startPrivateDisplay(
  size: Size,
  scope: Scope,
  onLoss: (why: string) => void,
  inherited = process.env,
): Promise<PrivateDisplay> {
  if (process.platform !== 'linux')
    throw new LabFault('A private display needs Linux. To use this screen instead, give the task `display: host`.');
  const missing = ['Xvfb', 'dbus-daemon', 'openbox'].filter((program) => !onPath(program));
  if (missing.length > 0)
    throw new LabFault(
      `A private display needs ${missing.join(' and ')}. \`faillab doctor\` says how to install what is missing.`,
    );

  const folder = scope.tempFolder();
  const [home, runtime, authority, settings] = ['home', 'run', 'Xauthority', 'openbox.xml'].map((name) =>
    path.join(folder, name),
  ) as [string, string, string, string];
  for (const each of [home, runtime]) fs.mkdirSync(each, { mode: 0o700 });
  fs.writeFileSync(settings, OPENBOX_SETTINGS);

  /** With `announces`, resolves to the line that the program prints once it is ready. */
  const start = async (program: string, args: string[], env: NodeJS.ProcessEnv, announces = true): Promise<string> => {
    const owned = scope.spawn(program, args, {
      cwd: home,
      env: { ...inherited, ...env },
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    scope.defer(() => owned.end(program === 'Xvfb' ? GRACE_MS : 0));
    const errors = tailOf(owned.child.stderr, 400);
    const ended = owned.exited.then(({ code, signal, error }) =>
      error ? messageOf(error) : [signal ?? `exit ${code}`, signal ? '' : errors()].filter(Boolean).join(': '),
    );
    const lines = createInterface({ input: owned.child.stdout as Readable });
    const ready = new Promise<{ line: string }>((resolve) => lines.once('line', (line) => resolve({ line })));
    const first = announces ? await within(START_PATIENCE_MS, Promise.race([ready, ended])) : { line: '' };
    if (typeof first !== 'object')
      throw new LabFault(
        `${program} did not start (${first === TIMED_OUT ? 'it hung' : first}). Run \`faillab doctor\`.`,
      );
    void ended.then((how) => onLoss(`${program} ended (${how})`));
    return first.line;
  };

  const cookie = randomBytes(12).toString('base64');
  fs.writeFileSync(authority, authorityEntry('', cookie));
  const screen = ['-screen', '0', `${size.width}x${size.height}x24`, '-dpi', '96'];
  const number = await start(
    'Xvfb',
    ['-displayfd', '1', '-auth', authority, '-nolisten', 'tcp', '-noreset', ...screen],
    {},
  );
  // python-xlib takes only an entry that names the display.
  fs.appendFileSync(authority, authorityEntry(number, cookie));

  const bus = `unix:path=${escapeForDbus(path.join(runtime, 'bus'))}`;
  const env = {
    DISPLAY: `:${number}`,
    XAUTHORITY: authority,
    DBUS_SESSION_BUS_ADDRESS: bus,
    XDG_RUNTIME_DIR: runtime,
    XDG_SESSION_TYPE: 'x11',
    WAYLAND_DISPLAY: '',
    SESSION_MANAGER: '',
    AT_SPI_BUS_ADDRESS: '',
    GDK_BACKEND: 'x11',
    QT_QPA_PLATFORM: 'xcb',
    NO_AT_BRIDGE: '0',
    ACCESSIBILITY_ENABLED: '1',
    GNOME_ACCESSIBILITY: '1',
    QT_LINUX_ACCESSIBILITY_ALWAYS_ON: '1',
  };
  const appEnv = { ...env, ...withoutUserSettings(), HOME: home, GIO_USE_VFS: 'local' };
  await start('dbus-daemon', ['--session', '--nofork', '--nosyslog', `--address=${bus}`, '--print-address'], appEnv);
  await start('openbox', ['--sm-disable', '--config-file', settings], appEnv, false);
  return { address: { display: env.DISPLAY, cookie }, env, appEnv };
}

function withoutUserSettings(): NodeJS.ProcessEnv {
  const personal =
    /^(XDG_\w+_HOME|XDG_CURRENT_DESKTOP|WAYLAND_\w+|SESSION_MANAGER|AT_SPI_BUS_ADDRESS|XMODIFIERS|(GTK|QT)_(IM_MODULE|THEME|A11Y|USE_PORTAL|SCALE_FACTOR)|GDK_(DPI_)?SCALE)$/;
  const names = [...Object.keys(process.env), 'WAYLAND_DISPLAY', 'SESSION_MANAGER', 'AT_SPI_BUS_ADDRESS'];
  return Object.fromEntries(names.filter((name) => personal.test(name)).map((name) => [name, undefined]));
}

/** A family, then four strings, each after its length. */
function authorityEntry(number: string, cookie: string): Buffer {
  const short = (value: number): Buffer => Buffer.from([value >> 8, value & 0xff]);
  const fields = [os.hostname(), number, COOKIE_KIND, cookie].map((text) => Buffer.from(text));
  return Buffer.concat([short(FAMILY_LOCAL), ...fields.flatMap((field) => [short(field.length), field])]);
}

function escapeForDbus(file: string): string {
  return file.replace(/[^\w/.-]/gu, (character) => Buffer.from(character).toString('hex').replace(/../g, '%$&'));
}
