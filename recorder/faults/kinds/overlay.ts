import type { ScreenInjector } from '../injector.ts';
import { changePage, frontPage, virtualPhone } from '../pages.ts';
import { showNotice } from '../x11/notice.ts';

/** A popover lies above whatever the page has stacked. `data-window` makes it a window of the virtual phone's. */
const COVER = `(text) => {
  const add = (parent, tag, style, fields) => {
    const element = Object.assign(parent.appendChild(document.createElement(tag)), fields);
    element.style.cssText = style;
    return element;
  };
  const cover = add(document.body ?? document.documentElement, 'div',
    'all:initial;position:fixed;inset:0;display:grid;place-items:center;background:#000a',
    { role: 'dialog', ariaLabel: text, popover: 'manual' });
  cover.dataset.window = 'dialog';
  const card = add(cover, 'div', 'all:initial;max-width:70vw;padding:24px;border-radius:8px;background:#fff');
  add(card, 'p', 'all:initial;display:block;margin-bottom:16px;font:16px sans-serif', { textContent: text });
  add(card, 'button', 'all:revert;padding:8px 16px', { textContent: 'Close', onclick: () => cover.remove() });
  cover.showPopover();
  return () => cover.remove();
}`;

/** It takes every click until its Close button is pressed, and leaves the keyboard to what is under it. */
export const overlay: ScreenInjector = {
  web: ({ browser }, { scope, value }) => changePage(frontPage(browser), scope, COVER, value),
  desktop: (reach, { scope, value: text }) =>
    showNotice(reach, scope, {
      kind: 'overlay',
      title: 'Notice',
      text,
      button: 'Close',
      box: (screen) => ({ x: 0, y: 0, ...screen }),
    }),
  async android(reach, { scope, value }) {
    const phone = virtualPhone(reach);
    if (phone.screen.main.dialog) throw new Error('a dialog has stopped the app');
    scope.defer(() => phone.disturb(() => {}));
    await phone.disturb(({ session }) => changePage(session, scope, COVER, value));
  },
};
