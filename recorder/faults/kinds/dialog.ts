import type { Scope } from '../../process/scope.ts';
import type { CdpSession } from '../../taps/cdp/cdp-pipe.ts';
import type { ScreenInjector } from '../injector.ts';
import { frontPage, frontTab, virtualPhone } from '../pages.ts';
import { showNotice } from '../x11/notice.ts';

const SIZE = { width: 420, height: 160 };

/** The app takes no input until it is answered. */
export const dialog: ScreenInjector = {
  web: ({ browser }, { scope, value }) => alertIn(frontPage(browser), frontTab(browser), value, scope),
  desktop: (reach, { scope, value: text }) =>
    showNotice(reach, scope, {
      kind: 'dialog',
      title: 'Attention',
      text,
      button: 'OK',
      box: ({ width, height }) => ({ x: (width - SIZE.width) >> 1, y: (height - SIZE.height) >> 1, ...SIZE }),
    }),
  async android(reach, { scope, value }) {
    const phone = virtualPhone(reach);
    if (phone.screen.main.dialog) throw new Error('a dialog is already open');
    scope.defer(() => phone.disturb(() => {}));
    await phone.disturb((tab) => alertIn(tab.session, tab, value, scope));
  },
};

async function alertIn(
  session: CdpSession,
  tab: { dialog: { message: string } | undefined },
  text: string,
  scope: Scope,
): Promise<void> {
  const opened = new Promise((resolve) => session.on('Page.javascriptDialogOpening', resolve));
  const answered = session.send('Runtime.evaluate', { expression: `alert(${JSON.stringify(text)})` });
  scope.defer(async () => {
    if (tab.dialog?.message === text)
      await session.send('Page.handleJavaScriptDialog', { accept: false }).catch(() => {});
  });
  if (!(await Promise.race([opened, answered.then(() => false)]))) throw new Error('the page allows no dialog');
}
