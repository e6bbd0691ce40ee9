import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { LabFault, messageOf } from '../../../../core/errors.ts';
import type { Input } from '../../../../core/input.ts';
import type { XAddress } from '../../../../tasks/linux-desktop/x11/connection.ts';
import { Keymap, MASK } from '../../../../tasks/linux-desktop/x11/keymap.ts';
import { keysymOf } from '../../../../tasks/linux-desktop/x11/keysyms.ts';
import { tailOf, type Scope } from '../../../process/scope.ts';
import { within } from '../../../waiting.ts';
import { openDisplay } from '../x11/display.ts';
import { ABORT_KEY } from './warning.ts';

const HELD = ['Control', 'Alt', 'Shift'] as const;
const START_PATIENCE_MS = 30_000;

// Neither system lets a plain process take a key for itself, so a script looks at the keyboard 50 times a second.
const MAC_WATCHER = `ObjC.import('CoreGraphics');
ObjC.bindFunction('CGEventSourceKeyState', ['bool', ['int', 'unsigned short']]);
ObjC.bindFunction('CGEventSourceFlagsState', ['unsigned long', ['int']]);
const HARDWARE = 1, ESCAPE = 0x35, HELD = 0xe0000;
console.log('ready');
while (!($.CGEventSourceKeyState(HARDWARE, ESCAPE) && ($.CGEventSourceFlagsState(HARDWARE) & HELD) === HELD)) delay(0.02);`;
const WINDOWS_WATCHER = `$ErrorActionPreference = 'Stop'
Add-Type -Namespace Lab -Name Keys -MemberDefinition '[DllImport("user32.dll")] public static extern short GetAsyncKeyState(int key);'
[Console]::Error.WriteLine('ready')
while (@(0x10, 0x11, 0x12, 0x1b | Where-Object { [Lab.Keys]::GetAsyncKeyState($_) -ge 0 }).Count) { Start-Sleep -Milliseconds 20 }`;

export function isAbortKey(input: Input): boolean {
  return input.kind === 'key' && input.key === 'Escape' && HELD.every((key) => input.modifiers?.includes(key));
}

/** Takes the key from every other program on an X display. */
export async function grabAbortKey(address: XAddress, scope: Scope, onPress: () => void): Promise<void> {
  const x = await openDisplay(address, scope);
  const escape = (await Keymap.read(x)).find(keysymOf('Escape') ?? 0, 0);
  const held = HELD.reduce((mask, key) => mask | MASK[key], 0);
  x.client.on('event', ({ name }) => name === 'KeyPress' && onPress());
  try {
    if (!escape) throw new Error('the keyboard has no Escape');
    // A grab is for one exact state, and the locks are part of that.
    for (const locks of [0, MASK.CapsLock, MASK.NumLock, MASK.CapsLock | MASK.NumLock])
      await x.ask<void>((done) => x.client.GrabKey(x.root, 0, held | locks, escape, 1, 1, done));
  } catch (error) {
    throw new LabFault(
      `${ABORT_KEY} could not be set to abort the run (${messageOf(error)}). Free that shortcut in the desktop's settings.`,
    );
  }
}

/** For macOS and Windows. The watcher ends well when the key is pressed. */
export async function pollAbortKey(scope: Scope, onPress: () => void, onLoss: (why: string) => void): Promise<void> {
  const encoded = Buffer.from(WINDOWS_WATCHER, 'utf16le').toString('base64');
  const [program, args] =
    process.platform === 'darwin'
      ? ['osascript', ['-l', 'JavaScript', '-e', MAC_WATCHER]]
      : ['powershell.exe', ['-NoProfile', '-NonInteractive', '-EncodedCommand', encoded]];
  const { child, exited } = scope.spawn(program, args, { stdio: ['ignore', 'ignore', 'pipe'] });
  const errors = tailOf(child.stderr, 400);
  const ready = new Promise<true>((resolve) =>
    createInterface({ input: child.stderr as Readable }).on('line', (line) => line.endsWith('ready') && resolve(true)),
  );
  if ((await within(START_PATIENCE_MS, Promise.race([ready, exited]))) !== true)
    throw new LabFault(`${ABORT_KEY} could not be set to abort the run: ${program} said ${errors() || 'nothing'}.`);
  void exited.then(({ code }) => (code === 0 ? onPress() : onLoss(`${program} no longer watches for ${ABORT_KEY}`)));
}
