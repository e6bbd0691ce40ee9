import type { Scope } from '../../process/scope.ts';
import type { CdpSession } from '../../taps/cdp/cdp-pipe.ts';
import type { ScreenInjector } from '../injector.ts';
import { inEveryTab, virtualPhone } from '../pages.ts';

/** How long a desktop app runs between two pauses. */
const SLICE_MS = 5;

export const slowCpu: ScreenInjector = {
  web: ({ browser }, { scope, value }) => inEveryTab(browser, scope, ({ session }) => throttle(session, value, scope)),
  /** The app's processes are paused and let go, many times a second. That takes no rights, as a cgroup would. */
  desktop({ appGroup }, { scope, value }) {
    const signal = (name: 'SIGSTOP' | 'SIGCONT'): boolean => {
      try {
        return appGroup !== undefined && process.kill(-appGroup, name);
      } catch {
        return false;
      }
    };
    let timer: NodeJS.Timeout | undefined;
    const pause = (): void =>
      void (timer = signal('SIGSTOP') ? setTimeout(go, SLICE_MS * (Number(value) - 1)) : undefined);
    const go = (): void => void (timer = signal('SIGCONT') ? setTimeout(pause, SLICE_MS) : undefined);
    scope.defer(() => {
      clearTimeout(timer);
      if (timer) signal('SIGCONT');
    });
    pause();
    if (!timer) throw new Error("the app's processes have ended, or have left their group");
  },
  android: (reach, { scope, value }) => throttle(virtualPhone(reach).screen.main.session, value, scope),
};

async function throttle(session: CdpSession, factor: string, scope: Scope): Promise<void> {
  scope.defer(() => session.post('Emulation.setCPUThrottlingRate', { rate: 1 }));
  await session.send('Emulation.setCPUThrottlingRate', { rate: Number(factor) });
}
