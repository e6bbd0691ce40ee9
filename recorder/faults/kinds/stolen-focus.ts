import { APPS } from '../../../tasks/phone/apps.ts';
import { readWindows } from '../../surfaces/mobile/android/read-screen.ts';
import { launch } from '../../surfaces/mobile/android/start-screen.ts';
import { LAUNCHER } from '../../surfaces/mobile/virtual-phone/page/protocol.ts';
import type { ScreenInjector } from '../injector.ts';
import { changePage, frontPage } from '../pages.ts';
import { showNotice } from '../x11/notice.ts';

const HOME = 'input keyevent KEYCODE_HOME';
const SIZE = { width: 260, height: 110 };

/** It goes inside a modal dialog if one is open, since all else is then inert. */
const CHAT_BOX = `() => {
  const before = document.activeElement;
  const field = Object.assign(document.createElement('input'), { ariaLabel: 'Chat with us', placeholder: 'Chat with us' });
  field.style.cssText = 'all:revert;position:fixed;right:8px;bottom:8px;z-index:2147483647;padding:8px';
  (document.querySelector('dialog:modal') ?? document.body ?? document.documentElement).append(field);
  field.focus({ preventScroll: true });
  return () => {
    if (document.activeElement === field) before?.focus({ preventScroll: true });
    field.remove();
  };
}`;

/** Keys go somewhere else: to a chat box, to another window, to another app. */
export const stolenFocus: ScreenInjector = {
  web: ({ browser }, { scope }) => changePage(frontPage(browser), scope, CHAT_BOX),
  desktop: (reach, { scope }) =>
    showNotice(reach, scope, {
      kind: 'window',
      title: 'Updates',
      text: 'Updates are ready to install.',
      button: 'Later',
      box: ({ width, height }) => ({ x: width - SIZE.width - 8, y: height - SIZE.height - 40, ...SIZE }),
    }),
  async android({ device, virtual, app }, { scope }) {
    const front = async (): Promise<string> => (await readWindows(device)).activity.split('/')[0] ?? '';
    const robbed = await front();
    if (!virtual && robbed !== app) throw new Error(`${app} was not in front`);
    // On a real device, blind taps would do the least harm on its home screen.
    const other = virtual && APPS.find((each) => each.package !== robbed);
    await (other ? launch(device, other.package) : device.text(HOME));
    const thief = await front();
    scope.defer(async () => {
      if ((await front()) !== thief) return;
      await (robbed === LAUNCHER.package ? device.text(HOME) : launch(device, robbed));
    });
  },
};
