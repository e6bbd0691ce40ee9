import { setTimeout as sleep } from 'node:timers/promises';
import { LabFault } from '../../../../core/errors.ts';
import type { MobileStart } from '../../../../core/task.ts';
import { adbEnv } from '../../../taps/adb/adb-tap.ts';
import { quoted } from '../../../taps/adb/shell-script.ts';
import type { SurfaceOptions } from '../../surface.ts';
import type { Device } from './device.ts';
import { readWindows } from './read-screen.ts';

const FRONT_PATIENCE_MS = 30_000;
const LOCK_SCREEN = /^(Keyguard|StatusBar|NotificationShade|Bouncer)/;
/** Windows that the system may put before an app that has just started. */
const SYSTEM_PROMPT = /permissioncontroller|packageinstaller/;

/** Resets as the task says, and brings its app to the front. Only `clear` wipes anything. */
export async function showStartScreen(
  device: Device,
  { app, reset = 'restart' }: Pick<MobileStart, 'app' | 'reset'>,
  { commands, signal }: Pick<SurfaceOptions, 'commands' | 'signal'>,
): Promise<void> {
  const { serial } = device;
  if (typeof reset === 'object')
    await commands.mustSucceed('reset', reset.command, { env: adbEnv(device.server.address, serial), signal });
  await device.text('input keyevent KEYCODE_WAKEUP');
  if (app === undefined) {
    if (reset === 'restart') await device.text('input keyevent KEYCODE_HOME');
    return waitForFront(device, undefined, signal);
  }

  const installed = await device.text(`pm list packages ${quoted(app)}`);
  if (!installed.split(/\s+/).includes(`package:${app}`))
    throw new LabFault(`The app ${app} is not installed on ${serial}. Install it, or correct start.app.`);
  if (reset === 'restart') await device.text(`am force-stop ${quoted(app)}`);
  if (reset === 'clear') {
    const said = await device.text(`pm clear ${quoted(app)}`);
    if (said !== 'Success') throw new LabFault(`${serial} would not clear ${app}: ${said}. Use another start.reset.`);
  }
  await launch(device, app);
  await waitForFront(device, app, signal);
}

export async function launch(device: Device, app: string): Promise<void> {
  const intent = '-a android.intent.action.MAIN -c android.intent.category.LAUNCHER';
  const resolved = await device.text(`cmd package resolve-activity --brief ${intent} ${quoted(app)}`);
  const component = resolved.split(/\s+/).find((word) => word.startsWith(`${app}/`));
  // monkey needs no activity's name, but it also undoes a locked rotation, so it comes second.
  const said = await device.text(
    component
      ? `am start -W ${intent} -n ${quoted(component)}`
      : `monkey -p ${quoted(app)} -c android.intent.category.LAUNCHER 1`,
  );
  const failure = /^.*(Error:|No activities found|SecurityException).*$/m.exec(said)?.[0];
  if (failure) throw new LabFault(`The app ${app} did not start on ${device.serial}: ${failure}`);
}

async function waitForFront(device: Device, app: string | undefined, signal: AbortSignal): Promise<void> {
  const deadline = performance.now() + FRONT_PATIENCE_MS;
  for (;;) {
    const { activity, focus } = await readWindows(device);
    const locked = LOCK_SCREEN.test(focus);
    const inFront = app === undefined || activity.startsWith(`${app}/`) || SYSTEM_PROMPT.test(activity);
    if (focus && !locked && inFront) return;
    if (performance.now() > deadline) {
      throw new LabFault(
        locked
          ? `${device.serial} is locked, or its notifications are open. Unlock it.`
          : `${app ?? 'The home screen'} did not come to the front on ${device.serial}, which shows ${focus || 'no window'}.`,
      );
    }
    // This lifts only a lock screen that asks for nothing.
    if (locked) await device.text('wm dismiss-keyguard');
    await sleep(200, undefined, { signal });
  }
}
