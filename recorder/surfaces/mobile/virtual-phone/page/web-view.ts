// What makes a served page behave as it would in a phone's web view, with no windows or pop-ups of the browser's.
import type { Choices } from './protocol.ts';

const STYLE = `@layer phone {
  :root { caret-animation: manual; -webkit-tap-highlight-color: transparent; }
  ::-webkit-calendar-picker-indicator { display: none; }
}`;

let select: HTMLSelectElement | undefined;
let offered = false;
let touch: { point: Touch; held: boolean } | undefined;

export function keepInFrame(): void {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(STYLE);
  document.adoptedStyleSheets = [sheet];
  addEventListener('click', retarget, true);
  addEventListener('submit', retarget, true);
  addEventListener('mousedown', offerChoices);
  addEventListener('touchstart', ({ touches: [point] }) => (touch = point && { point, held: false }), true);
  for (const type of ['touchend', 'touchcancel']) addEventListener(type, onLift, true);
  // Chromium ignores the attribute in a frame of another origin.
  addEventListener('DOMContentLoaded', () => document.querySelector<HTMLElement>('[autofocus]')?.focus());
}

function retarget(event: Event): void {
  for (const each of event.composedPath()) {
    if (each instanceof HTMLInputElement && each.type === 'color') event.preventDefault();
    if (!(each instanceof HTMLAnchorElement || each instanceof HTMLFormElement)) continue;
    const target = each.getAttribute('target') ?? document.querySelector('base')?.target;
    const ownFrame = [...document.querySelectorAll('iframe')].some(({ name }) => name === target);
    if (target && !ownFrame && !(target === '_parent' && parent !== top)) each.setAttribute('target', '_self');
  }
}

/** Chromium's own list is a separate window, which no screenshot would show. */
function offerChoices(event: MouseEvent): void {
  const [target] = event.composedPath();
  if (!(target instanceof HTMLSelectElement) || target.multiple || target.size > 1 || event.defaultPrevented) return;
  event.preventDefault();
  target.focus();
  [select, offered] = [target, false];
}

export function takeChoices(): Choices | undefined {
  if (!select || offered) return undefined;
  offered = true;
  return [...select.options].map((option) => {
    return { label: option.label, selected: option.selected, disabled: option.matches(':disabled') };
  });
}

/** A negative index leaves the list as it was. */
export function chooseOption(index: number): void {
  const list = select;
  select = undefined;
  if (!list || index < 0 || index === list.selectedIndex) return;
  list.selectedIndex = index;
  for (const type of ['input', 'change']) list.dispatchEvent(new Event(type, { bubbles: true }));
}

/** Chromium makes none of a touch that is sent to it, however long. A page hears one as `contextmenu`, with no click. */
export function longPress(): void {
  if (!touch) return;
  touch.held = true;
  const { target, clientX, clientY } = touch.point;
  const spread = { bubbles: true, cancelable: true, composed: true };
  target.dispatchEvent(new PointerEvent('contextmenu', { ...spread, clientX, clientY, pointerType: 'touch' }));
}

function onLift(event: Event): void {
  if (touch?.held && event.cancelable) event.preventDefault();
  touch = undefined;
}
