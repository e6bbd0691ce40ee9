import { openDisplay } from '../../surfaces/desktop/x11/display.ts';
import type { ScreenInjector } from '../injector.ts';

/** Only the agent loses it. The device goes on, so that the oracle can look afterwards. */
export const lostDevice: ScreenInjector = {
  web: ({ tap }, { scope }) => scope.defer(tap.cut()),
  /** The display answers nobody, like a remote one whose line is down. To end it would end the app too. */
  async desktop({ address }, { scope }) {
    const x = await openDisplay(address, scope);
    x.client.GrabServer();
    await x.sync();
  },
  android: ({ tap }, { scope }) => scope.defer(tap.cut()),
};
