import type { Modifier } from '../../../core/input.ts';

/** Keys that the system takes, whatever has the focus: the code, Android's name and the DOM's. */
const SYSTEM_KEYS = [
  [3, 'HOME', 'GoHome'],
  [4, 'BACK', 'GoBack'],
  [24, 'VOLUME_UP', 'AudioVolumeUp'],
  [25, 'VOLUME_DOWN', 'AudioVolumeDown'],
  [26, 'POWER', 'Power'],
  [164, 'VOLUME_MUTE', 'AudioVolumeMute'],
  [187, 'APP_SWITCH', 'AppSwitch'],
  [223, 'SLEEP', 'Standby'],
  [224, 'WAKEUP', 'WakeUp'],
] as const;

const KEYS: (readonly [code: number, android: string, dom: string])[] = [
  ...SYSTEM_KEYS,
  ...[...'0123456789'].map((digit, index) => [7 + index, digit, digit] as const),
  ...[...'abcdefghijklmnopqrstuvwxyz'].map((letter, index) => [29 + index, letter.toUpperCase(), letter] as const),
  [17, 'STAR', '*'],
  [18, 'POUND', '#'],
  [19, 'DPAD_UP', 'ArrowUp'],
  [20, 'DPAD_DOWN', 'ArrowDown'],
  [21, 'DPAD_LEFT', 'ArrowLeft'],
  [22, 'DPAD_RIGHT', 'ArrowRight'],
  [23, 'DPAD_CENTER', 'Select'],
  [55, 'COMMA', ','],
  [56, 'PERIOD', '.'],
  [57, 'ALT_LEFT', 'Alt'],
  [58, 'ALT_RIGHT', 'Alt'],
  [59, 'SHIFT_LEFT', 'Shift'],
  [60, 'SHIFT_RIGHT', 'Shift'],
  [61, 'TAB', 'Tab'],
  [62, 'SPACE', ' '],
  [66, 'ENTER', 'Enter'],
  [67, 'DEL', 'Backspace'],
  [68, 'GRAVE', '`'],
  [69, 'MINUS', '-'],
  [70, 'EQUALS', '='],
  [71, 'LEFT_BRACKET', '['],
  [72, 'RIGHT_BRACKET', ']'],
  [73, 'BACKSLASH', '\\'],
  [74, 'SEMICOLON', ';'],
  [75, 'APOSTROPHE', "'"],
  [76, 'SLASH', '/'],
  [77, 'AT', '@'],
  [81, 'PLUS', '+'],
  [82, 'MENU', 'ContextMenu'],
  [84, 'SEARCH', 'BrowserSearch'],
  [92, 'PAGE_UP', 'PageUp'],
  [93, 'PAGE_DOWN', 'PageDown'],
  [111, 'ESCAPE', 'Escape'],
  [112, 'FORWARD_DEL', 'Delete'],
  [113, 'CTRL_LEFT', 'Control'],
  [114, 'CTRL_RIGHT', 'Control'],
  [117, 'META_LEFT', 'Meta'],
  [118, 'META_RIGHT', 'Meta'],
  [122, 'MOVE_HOME', 'Home'],
  [123, 'MOVE_END', 'End'],
  [277, 'CUT', 'Cut'],
  [278, 'COPY', 'Copy'],
  [279, 'PASTE', 'Paste'],
];

const META_BITS: [Modifier, number][] = [
  ['Control', 0x1000],
  ['Alt', 0x2],
  ['Shift', 0x1],
  ['Meta', 0x10000],
];

/** The DOM's name for a key given as Android takes it: `66`, `ENTER` or `KEYCODE_ENTER`. Others keep their own. */
export function keyNamed(written: string): string {
  const name = written.replace(/^KEYCODE_/, '');
  const key = KEYS.find(([code, android]) => (/^\d+$/.test(written) ? code === Number(written) : android === name));
  return key?.[2] ?? (/^\d+$/.test(written) ? `Keycode${written}` : name);
}

/** The name that `input keyevent` takes for a DOM key. */
export function androidKey(key: string): string | undefined {
  const name = KEYS.find(([, , dom]) => dom === (key.length === 1 ? key.toLowerCase() : key))?.[1];
  return name && `KEYCODE_${name}`;
}

export function isSystemKey(key: string): boolean {
  return SYSTEM_KEYS.some(([, , dom]) => dom === key);
}

export function modifiersOf(metaState: number): Modifier[] {
  return META_BITS.filter(([, bit]) => metaState & bit).map(([modifier]) => modifier);
}
