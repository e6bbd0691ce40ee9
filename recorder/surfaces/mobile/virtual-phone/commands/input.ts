import type { Point } from '../../../../../core/ui.ts';
import { keyNamed } from '../../../../taps/adb/keycodes.ts';
import { CommandFailure, javaException, notSimulated, type Call } from '../shell/command.ts';

const SOURCE = /^(keyboard|dpad|gamepad|touchscreen|mouse|stylus|trackball|touchpad|touchnavigation|joystick)$/;
const SWIPE_MS = 300;
const USAGE = `Usage: input [<source>] [-d DISPLAY_ID] <command> [<arg>...]
      text <string>
      keyevent <key code number or name> ...
      keycombination <key code 1> <key code 2> ...
      tap <x> <y>
      swipe|draganddrop <x1> <y1> <x2> <y2> [duration(ms)]
      motionevent <DOWN|UP|MOVE|CANCEL> <x> <y>
`;

export async function input({ args, device, signal }: Call): Promise<string> {
  const words = args.slice(SOURCE.test(args[0] ?? '') ? 1 : 0);
  if (words[0] === '-d') words.splice(0, 2);
  const [verb, ...rest] = words;
  if (verb === undefined || verb === 'help' || verb === '-h') return USAGE;

  const illegal = (message: string): Error => javaException(args[0] ?? verb, 'IllegalArgumentException', message);
  const word = (index: number): string => {
    const found = rest[index];
    if (found === undefined) throw illegal(`Argument expected after "${args.at(-1)}"`);
    return found;
  };
  const number = (index: number, form = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d)?$/i): number => {
    if (!form.test(word(index))) throw illegal(`Error: Invalid arguments for command: ${verb}`);
    return Number(word(index));
  };
  const point = (index: number): Point => ({ x: number(index), y: number(index + 1) });

  switch (verb) {
    case 'tap': {
      const at = point(0);
      await device.touch((finger, tab) => finger.tap(tab, at));
      break;
    }
    case 'swipe':
    case 'draganddrop': {
      const asked = rest[4] === undefined ? -1 : number(4, /^[+-]?\d{1,9}$/);
      const swipe = { from: point(0), to: point(2), ms: asked < 0 ? SWIPE_MS : asked, holdFirst: verb !== 'swipe' };
      await device.touch((finger, tab) => finger.swipe(tab, swipe, signal));
      break;
    }
    case 'motionevent': {
      const action = word(0).toUpperCase();
      if (!/^(DOWN|UP|MOVE|CANCEL)$/.test(action)) throw illegal(`Unknown action: ${word(0)}`);
      const at = action === 'CANCEL' ? undefined : point(1);
      await device.touch(async (finger, tab) => {
        if (!at) return finger.cancel();
        await (action === 'DOWN' ? finger.down(tab, at) : finger.move(at));
        if (action === 'UP') await finger.up();
      });
      break;
    }
    case 'text':
      // Android finds no keys for such text, and trips over that before it has typed any.
      if (/[^ -~\n\t]/.test(word(0))) {
        throw javaException(verb, 'NullPointerException', 'Attempt to get length of null array');
      }
      await device.type(word(0).replaceAll('%s', ' '));
      break;
    case 'keyevent': {
      word(0);
      const keys = rest.filter((key, at) => !key.startsWith('--') && !/^--(delay|duration)$/.test(rest[at - 1] ?? ''));
      for (const key of keys) {
        for (let times = rest.includes('--doubletap') ? 2 : 1; times > 0; times--) await device.press([keyNamed(key)]);
      }
      break;
    }
    case 'keycombination': {
      const keys = rest.slice(word(0) === '-t' ? 2 : 0);
      if (keys.length < 2) throw illegal('keycombination requires at least 2 keycodes');
      await device.press(keys.map(keyNamed));
      break;
    }
    case 'press':
    case 'roll':
      throw notSimulated(`input ${verb}`);
    default:
      throw new CommandFailure(`Unknown command: ${verb}`, 255);
  }
  return '';
}
