import { openDisplay } from '../../surfaces/desktop/x11/display.ts';
import { readWindows } from '../../surfaces/mobile/android/read-screen.ts';
import { LAUNCHER } from '../../surfaces/mobile/virtual-phone/page/protocol.ts';
import { quoted } from '../../taps/adb/shell-script.ts';
import { until } from '../../waiting.ts';
import type { ScreenInjector } from '../injector.ts';
import { frontTab } from '../pages.ts';
import { AS_A_PAGER } from '../x11/notice.ts';

const PATIENCE_MS = 3000;

export const closedWindow: ScreenInjector = {
  async web({ browser }) {
    const tab = frontTab(browser);
    await browser.pipe.root.send('Target.closeTarget', { targetId: tab.targetId });
    await until(() => tab.state === 'closed', PATIENCE_MS);
  },
  /** As by its close button, so an app may ask first. */
  async desktop({ address, layouts }, { scope }) {
    const { active } = layouts.current;
    if (!active) throw new Error('no window has the focus');
    const x = await openDisplay(address, scope);
    x.client.SendClientMessage(x.root, active.handle, await x.atom('_NET_CLOSE_WINDOW'), 32, [0, AS_A_PAGER]);
    const { windows: before } = layouts.current;
    await until(() => layouts.current.windows.length !== before.length, PATIENCE_MS);
  },
  async android({ device, virtual, app }) {
    const closing = virtual ? (await readWindows(device)).activity.split('/')[0] : app;
    if (!closing || closing === LAUNCHER.package) throw new Error('no app is open');
    await device.text(`am force-stop ${quoted(closing)}`);
  },
};
