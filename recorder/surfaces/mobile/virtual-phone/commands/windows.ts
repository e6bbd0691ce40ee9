// The phone's windows and tasks, under the names that Android's tools give them.
import { createHash } from 'node:crypto';
import type { Box } from '../../../../../core/ui.ts';
import type { Device } from '../device/device.ts';
import { inDevicePixels } from '../device/hierarchy.ts';
import { LAUNCHER, type Status, type WindowInfo } from '../page/protocol.ts';

export const SYSTEM_UI = 'com.android.systemui';

export type Task = Status['tasks'][0];

export interface PhoneWindow {
  name: WindowInfo['name'];
  title: string;
  package: string;
  /** In device pixels. */
  box: Box;
  focused: boolean;
}

export function frontTask({ status }: Device): Task {
  return status.tasks[0] ?? LAUNCHER;
}

/** The topmost first. */
export function windowsOf(device: Device): PhoneWindow[] {
  const { windows, settings } = device.status;
  const task = frontTask(device);
  const app = { title: `${task.package}/${task.package}${task.activity}`, package: task.package };
  const owners = {
    app,
    dialog: app,
    keyboard: { title: 'InputMethod', package: settings.secure.default_input_method?.split('/')[0] ?? '' },
    status: { title: 'StatusBar', package: SYSTEM_UI },
    navigation: { title: 'NavigationBar0', package: SYSTEM_UI },
  };
  const focus = windows.some(({ name }) => name === 'dialog') ? 'dialog' : 'app';
  return windows
    .map(({ name, box }) => ({
      name,
      ...owners[name],
      box: inDevicePixels(box, device.screen.density),
      focused: name === focus,
    }))
    .reverse();
}

export function shortBounds({ x, y, width, height }: Box): string {
  return `[${x},${y}][${x + width},${y + height}]`;
}

/** Stands for the hash by which Java names an object, and is the same in every run. */
export function tokenOf(name: string): string {
  return createHash('sha256').update(name).digest('hex').slice(0, 7);
}
