import { ADB_KEYBOARD } from '../../../../tasks/phone/system-settings.ts';
import { androidKey } from '../../../taps/adb/keycodes.ts';
import { quoted } from '../../../taps/adb/shell-script.ts';
import type { Touch } from '../touches.ts';
import type { InputLog } from './input-log.ts';
import type { Phone } from './phones.ts';

/** `input text` has keys for ASCII alone, and reads `%s` as a space. */
const UNTYPABLE = /[^ -~]|%s/;

/** Sends a person's gesture as the adb command that an agent would use. Resolves to the reason where it cannot. */
export async function touchAndroid(touch: Touch, phone: Phone, inputs: InputLog): Promise<string | undefined> {
  if (touch.kind === 'text' && UNTYPABLE.test(touch.text) && !phone.virtual) {
    const keyboard = await phone.device.text('settings get secure default_input_method');
    if (keyboard.trim() !== ADB_KEYBOARD) return 'adb types this text only where ADBKeyBoard is the keyboard';
  }
  const script = scriptOf(touch);
  return script === undefined ? 'Android has no such key' : inputs.deliver({ native: { script } }, phone.device);
}

function scriptOf(touch: Touch): string | undefined {
  switch (touch.kind) {
    case 'tap':
      return `input tap ${touch.at.x} ${touch.at.y}`;
    case 'swipe':
      return `input swipe ${touch.from.x} ${touch.from.y} ${touch.to.x} ${touch.to.y} ${touch.ms}`;
    case 'text':
      return UNTYPABLE.test(touch.text)
        ? `am broadcast -a ADB_INPUT_B64 --es msg ${Buffer.from(touch.text).toString('base64')}`
        : `input text ${quoted(touch.text.replaceAll(' ', '%s'))}`;
    case 'key': {
      const keys = [...touch.modifiers, touch.key].map(androidKey);
      if (keys.includes(undefined)) return undefined;
      return `input ${keys.length > 1 ? 'keycombination' : 'keyevent'} ${keys.join(' ')}`;
    }
  }
}
