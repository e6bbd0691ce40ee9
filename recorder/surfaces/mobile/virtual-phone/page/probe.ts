// Runs in every frame, in a world of its own, where an app's scripts cannot see it.
import { focusedElement } from '../../../web/page/composed-tree.ts';
import { isEditable } from '../../../web/page/elements.ts';
import { PROBE_BINDING, PROBE_GLOBAL, type Field, type ProbeApi } from './protocol.ts';
import { documentViews, placeAmong } from './views.ts';
import { chooseOption, keepInFrame, longPress, takeChoices } from './web-view.ts';

const MAX_SCROLLING_FRAMES = 60;
const ACTIONS: Record<string, Field['action']> = { search: 'Search', send: 'Send', next: 'Next' };

let called = false;
let scrolled = false;

function pathOf(frame: Window): number[] {
  return frame === top ? [] : [...pathOf(frame.parent), placeAmong(frame.parent, frame)];
}

function focusedField(): Field | undefined {
  const element = focusedElement();
  if (!document.hasFocus() || !(element instanceof HTMLElement) || !isEditable(element)) return undefined;
  if (element.matches('[readonly], [inputmode=none]')) return undefined;
  const type = element instanceof HTMLInputElement ? element.type : undefined;
  const { top: upper, bottom } = element.getBoundingClientRect();
  return {
    // Of a tall field, the first lines are enough.
    bottom: Math.min(bottom, upper + 64),
    depth: pathOf(window).length,
    layout: /^(numeric|decimal|number|tel)$/.test(element.inputMode || (type ?? '')) ? 'digits' : 'letters',
    action: ACTIONS[element.enterKeyHint || (type ?? '')] ?? (type ? 'Done' : 'Enter'),
    calls: called,
  };
}

const api: ProbeApi = {
  views: () => ({ path: pathOf(window), views: documentViews() }),
  attention() {
    const field = focusedField();
    called = false;
    return { field, choices: takeChoices() };
  },
  choose: chooseOption,
  longPress,
  endSession: () => sessionStorage.clear(),
  async drawn() {
    await new Promise(requestAnimationFrame);
    for (let frames = 0; frames === 0 || (scrolled && frames < MAX_SCROLLING_FRAMES); frames++) {
      scrolled = false;
      await new Promise(requestAnimationFrame);
    }
  },
};
Object.assign(globalThis, { [PROBE_GLOBAL]: api });

function onAttention(event: Event): void {
  if (event.type !== 'focusout' && event.composedPath().includes(focusedElement() ?? new EventTarget())) called = true;
  if (event.type !== 'click') (Reflect.get(globalThis, PROBE_BINDING) as ((text: string) => void) | undefined)?.('');
}

for (const type of ['focusin', 'focusout', 'click']) addEventListener(type, onAttention, true);
addEventListener('scroll', () => (scrolled = true), true);
if (window !== top) keepInFrame();
