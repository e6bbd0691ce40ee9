import {
  BatteryFull,
  Bell,
  Info,
  MonitorSmartphone,
  ShieldCheck,
  SunMedium,
  Volume2,
  Wifi,
  type LucideIcon,
} from 'lucide-react';
import { ABOUT } from '../../about.ts';
import type { Namespace, SwitchName } from '../../system-settings.ts';

export type Item = { title: string } & (
  | { kind: 'switch'; name: SwitchName; summary?: string }
  | { kind: 'slider'; name: string; max: number }
  | { kind: 'choice'; name: string; options: Record<string, string> }
  | { kind: 'text'; namespace: Namespace; name: string }
  | { kind: 'fact'; summary: string }
);

export interface Section {
  screen: string;
  title: string;
  Icon: LucideIcon;
  colour: string;
  items: Item[];
}

const toggle = (title: string, name: SwitchName, summary?: string): Item => ({ kind: 'switch', title, name, summary });
const TIMEOUTS = {
  15000: '15 seconds',
  30000: '30 seconds',
  60000: '1 minute',
  300000: '5 minutes',
  600000: '10 minutes',
};

export const SECTIONS: Section[] = [
  {
    screen: 'Network',
    title: 'Network & internet',
    Icon: Wifi,
    colour: '#2f74d0',
    items: [
      toggle('Wi-Fi', 'wifi'),
      toggle('Mobile data', 'mobileData'),
      toggle('Roaming', 'roaming', 'Use data on other networks'),
      toggle('Airplane mode', 'airplaneMode'),
    ],
  },
  {
    screen: 'Devices',
    title: 'Connected devices',
    Icon: MonitorSmartphone,
    colour: '#3d8f5a',
    items: [toggle('Bluetooth', 'bluetooth')],
  },
  {
    screen: 'Notifications',
    title: 'Notifications',
    Icon: Bell,
    colour: '#d1653a',
    items: [
      toggle('Do Not Disturb', 'doNotDisturb', 'Silence calls and alerts'),
      toggle('Show on lock screen', 'lockScreenNotifications'),
    ],
  },
  {
    screen: 'Battery',
    title: 'Battery',
    Icon: BatteryFull,
    colour: '#238b83',
    items: [
      toggle('Battery Saver', 'batterySaver', 'Limit background activity'),
      { kind: 'fact', title: 'Charge', summary: '100%' },
    ],
  },
  {
    screen: 'Sound',
    title: 'Sound & vibration',
    Icon: Volume2,
    colour: '#8a56c9',
    items: [
      { kind: 'slider', title: 'Media volume', name: 'volume_music', max: 15 },
      { kind: 'slider', title: 'Ring volume', name: 'volume_ring', max: 7 },
      toggle('Vibrate for calls', 'vibrateForCalls'),
      toggle('Touch sounds', 'touchSounds'),
    ],
  },
  {
    screen: 'Display',
    title: 'Display',
    Icon: SunMedium,
    colour: '#c98a12',
    items: [
      { kind: 'slider', title: 'Brightness', name: 'screen_brightness', max: 255 },
      toggle('Adaptive brightness', 'adaptiveBrightness'),
      toggle('Dark theme', 'darkTheme'),
      toggle('Auto-rotate screen', 'autoRotate'),
      { kind: 'choice', title: 'Screen timeout', name: 'screen_off_timeout', options: TIMEOUTS },
    ],
  },
  {
    screen: 'Privacy',
    title: 'Privacy',
    Icon: ShieldCheck,
    colour: '#c2477c',
    items: [toggle('Location', 'location', 'Let apps see where you are')],
  },
  {
    screen: 'About',
    title: 'About phone',
    Icon: Info,
    colour: '#5d6b82',
    items: [
      { kind: 'text', title: 'Device name', namespace: 'global', name: 'device_name' },
      { kind: 'fact', title: 'Model', summary: ABOUT.model },
      { kind: 'fact', title: 'Android version', summary: `${ABOUT.release} (simulated)` },
    ],
  },
];
