// The settings that the Settings app and adb's `settings` command share, under Android's names.

export const NAMESPACES = ['system', 'secure', 'global'] as const;
export type Namespace = (typeof NAMESPACES)[number];
export type Settings = Record<Namespace, Record<string, string>>;

export const KEYBOARD = 'lab.phone.keyboard/.Keyboard';
export const ADB_KEYBOARD = 'com.android.adbkeyboard/.AdbIME';

export interface Switch {
  namespace: Namespace;
  name: string;
  on: string;
  off: string;
}

const toggle = (namespace: Namespace, name: string, on = '1', off = '0'): Switch => ({ namespace, name, on, off });

export const SWITCHES = {
  wifi: toggle('global', 'wifi_on'),
  mobileData: toggle('global', 'mobile_data'),
  roaming: toggle('global', 'data_roaming'),
  airplaneMode: toggle('global', 'airplane_mode_on'),
  bluetooth: toggle('global', 'bluetooth_on'),
  doNotDisturb: toggle('global', 'zen_mode'),
  batterySaver: toggle('global', 'low_power'),
  darkTheme: toggle('secure', 'ui_night_mode', '2', '1'),
  location: toggle('secure', 'location_mode', '3'),
  lockScreenNotifications: toggle('secure', 'lock_screen_show_notifications'),
  autoRotate: toggle('system', 'accelerometer_rotation'),
  adaptiveBrightness: toggle('system', 'screen_brightness_mode'),
  vibrateForCalls: toggle('system', 'vibrate_when_ringing'),
  touchSounds: toggle('system', 'sound_effects_enabled'),
};
export type SwitchName = keyof typeof SWITCHES;

export function defaultSettings(): Settings {
  const settings: Settings = {
    system: {
      user_rotation: '0',
      screen_brightness: '128',
      screen_off_timeout: '60000',
      volume_music: '8',
      volume_ring: '5',
    },
    secure: { default_input_method: KEYBOARD, enabled_input_methods: `${KEYBOARD}:${ADB_KEYBOARD}` },
    global: { device_name: 'Virtual Phone' },
  };
  const { wifi, mobileData, location, lockScreenNotifications, touchSounds } = SWITCHES;
  const on = [wifi, mobileData, location, lockScreenNotifications, touchSounds];
  for (const each of Object.values(SWITCHES))
    settings[each.namespace][each.name] = on.includes(each) ? each.on : each.off;
  return settings;
}

export function isOn(settings: Settings, which: SwitchName): boolean {
  const { namespace, name, on } = SWITCHES[which];
  return settings[namespace][name] === on;
}

/** Null removes it. */
export function withSetting(settings: Settings, namespace: Namespace, name: string, value: string | null): Settings {
  const { [name]: old, ...others } = settings[namespace];
  return { ...settings, [namespace]: value === null ? others : { ...others, [name]: value } };
}
