import { adbVersion, findAdb } from '../../recorder/surfaces/mobile/android/adb-server.ts';
import type { Need } from './needs.ts';

export const ANDROID_NEEDS: Need[] = [
  {
    name: 'adb',
    purpose: 'mobile tasks, on the virtual phone and on Android devices',
    level: 'wanted',
    async check() {
      const adb = findAdb();
      if (!adb) throw new Error('not found');
      return `${await adbVersion(adb)} (${adb})`;
    },
    packages: {
      'apt-get': ['adb'],
      dnf: ['android-tools'],
      pacman: ['android-tools'],
      brew: ['android-platform-tools'],
      winget: ['Google.PlatformTools'],
    },
  },
];
