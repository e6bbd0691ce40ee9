import { LabFault } from '../../../../core/errors.ts';
import type { TaskOn } from '../../../../core/task.ts';
import type { XAddress } from '../../../../tasks/linux-desktop/x11/connection.ts';
import { takeOneOf } from '../../../process/machine-lock.ts';
import type { SurfaceOptions } from '../../surface.ts';
import type { Desktop, DesktopLogs } from '../desktop.ts';
import { watchX11 } from '../x11/x11-desktop.ts';
import { grabAbortKey, isAbortKey, pollAbortKey } from './abort-key.ts';
import { pollDesktop } from './polled-desktop.ts';
import { releaseAtClose } from './stuck-keys.ts';

/** Takes the user's own screen for one run, and puts it in its start state. */
export async function openHost(options: SurfaceOptions<TaskOn<'desktop'>>, logs: DesktopLogs): Promise<Desktop> {
  const { task, commands, scope, signal } = options;
  const address = process.platform === 'darwin' || process.platform === 'win32' ? undefined : hostDisplay();
  const passive = wantsPassiveCapture();
  const abort = (): void => options.interrupt();
  await takeOneOf([`screen ${address?.display.replace(/\.\d+$/, '') ?? ''}`], scope, signal);
  signal.throwIfAborted();

  await (address ? grabAbortKey(address, scope, abort) : pollAbortKey(scope, abort, (why) => logs.onLoss(why)));
  // An open menu takes the whole keyboard, grabs and all.
  logs.inputs.listeners.push(({ input }) => isAbortKey(input) && abort());
  if (task.start.reset !== undefined)
    await commands.mustSucceed('start.reset', task.start.reset, { signal, keepIn: scope });
  if (!address) return pollDesktop(logs);
  await releaseAtClose(address, scope);
  const { DBUS_SESSION_BUS_ADDRESS } = process.env;
  const env = { DISPLAY: address.display, ...(DBUS_SESSION_BUS_ADDRESS && { DBUS_SESSION_BUS_ADDRESS }) };
  return watchX11({ address, env, appEnv: {}, isPrivate: false, passive }, logs);
}

function hostDisplay(): XAddress {
  const { DISPLAY: display, XDG_SESSION_TYPE: session } = process.env;
  const otherwise = 'or take `display: host` out of the task to use a private display';
  if (session === 'wayland')
    throw new LabFault(
      `Wayland lets no program watch or drive the whole screen. Log in to an X11 session, ${otherwise}.`,
    );
  if (!display) throw new LabFault(`DISPLAY is not set, so there is no screen to use. Set it, ${otherwise}.`);
  return { display };
}

function wantsPassiveCapture(): boolean {
  const { FAILLAB_HOST_INPUT: setting = '' } = process.env;
  if (!['', 'all', 'calls'].includes(setting))
    throw new LabFault(`FAILLAB_HOST_INPUT is set to ${setting}. Set it to all or calls, or unset it.`);
  return setting !== 'calls';
}
