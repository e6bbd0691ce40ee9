import { LabFault } from '../../../../core/errors.ts';
import type { Box, Size } from '../../../../core/ui.ts';
import type { Reading } from '../reading.ts';
import type { Device } from './device.ts';
import { boxOf, KEYBOARD, parseDump, type Dump } from '../../../../core/uiautomator.ts';

/** Not the default file, which the agent may be about to pull. */
const DUMP_FILE = '/data/local/tmp/faillab-window.xml';

export interface Windows extends Pick<Reading, 'activity' | 'focus'> {
  keyboard?: Box;
}

export async function readScreen(device: Device): Promise<Reading> {
  const { tree, overlays, rotation } = await dump(device);
  const [{ keyboard, ...windows }, { width, height }] = await Promise.all([readWindows(device), readSize(device)]);
  const box = overlays.find(({ name }) => name === KEYBOARD)?.box ?? keyboard;
  // The tree shows what the keyboard covers, but not its keys, which an oracle would take for the app's words.
  if (box) tree.children?.push({ role: 'application', name: KEYBOARD, box, states: ['interactive'] });
  const viewport = rotation % 2 === 1 ? { width: height, height: width } : { width, height };
  return { ...windows, tree, overlays, viewport };
}

async function dump(device: Device): Promise<Dump> {
  const remove = `rm -f ${DUMP_FILE}`;
  const run = (options: string): Promise<string> =>
    device.text(`${remove}; uiautomator dump ${options} ${DUMP_FILE}; cat ${DUMP_FILE}; ${remove}`);
  // A uiautomator that is too old for the option ignores it.
  const output = await run('--windows');
  try {
    return parseDump(output);
  } catch (error) {
    if (!output.includes('<displays')) throw error;
    return parseDump(await run(''));
  }
}

export async function readWindows(device: Device): Promise<Windows> {
  return parseWindows(await device.text("dumpsys window | grep -E 'mCurrentFocus|mFocusedApp|InsetsSource'"));
}

export function parseWindows(text: string): Windows {
  const focus = /mCurrentFocus=Window\{\w+ (?:u\d+ )?(.*?)(?: paused=\w+)?\}/.exec(text)?.[1] ?? '';
  const app = /mFocusedApp=.*?([\w.]+\/[\w.$]+)/.exec(text)?.[1];
  const activity = (/^[\w.]+\/[\w.$]+$/.test(focus) ? focus : (app ?? focus)).replace(/^(.*)\/\./, '$1/$1.');
  const frame = /type=(?:ime|ITYPE_IME) frame=(\S+).* visible=true/.exec(text)?.[1];
  const keyboard = boxOf(frame);
  return { activity, focus, ...(keyboard.height > 0 && { keyboard }) };
}

/** In the device's natural orientation. */
export async function readSize(device: Device): Promise<Size> {
  const said = await device.text('wm size');
  // An override follows the physical size, and is what input and dumps go by.
  const [, width, height] = [...said.matchAll(/size: (\d+)x(\d+)/g)].at(-1) ?? [];
  if (!width) throw new LabFault(`${device.serial} did not give its screen's size (${said}). Let it start up.`);
  return { width: Number(width), height: Number(height) };
}
