// Streams the DOM with rrweb. It runs in the page's own world, the only one where calls that change a style sheet or
// attach a shadow root can be seen.
import { record } from 'rrweb';
import { DOM_BINDING } from './reports.ts';

type FrameMessage = MessageEvent<{ type?: unknown } | null>;

const started = Symbol.for(DOM_BINDING);
const { stringify } = JSON;
const send = Reflect.get(globalThis, DOM_BINDING) as ((payload: string) => void) | undefined;
Reflect.deleteProperty(globalThis, DOM_BINDING);

if (!(started in document)) {
  Object.defineProperty(document, started, { value: true });
  const listener = takeMessageListener(() =>
    record({
      emit: (event) => send?.(stringify(event)),
      recordAfter: 'DOMContentLoaded',
      recordCrossOriginIframes: true,
      sampling: { mousemove: false, mouseInteraction: false, scroll: 30 },
      // An error in rrweb must not become the page's.
      errorHandler: () => true,
    }),
  );
  if (listener) passFrameMessages(listener);
}

/** rrweb would listen to every message, and throw at some of the page's own. */
function takeMessageListener(start: () => void): EventListener | undefined {
  let taken: EventListener | undefined;
  const add = addEventListener.bind(window);
  const intercept = (type: string, listener: EventListener, options?: AddEventListenerOptions): void => {
    if (type === 'message') taken = listener;
    else add(type, listener, options);
  };
  Reflect.set(window, 'addEventListener', intercept);
  try {
    start();
  } finally {
    Reflect.deleteProperty(window, 'addEventListener');
  }
  return taken;
}

/** Frames of other origins post their DOM up to this one. The page must not hear that. */
function passFrameMessages(listener: EventListener): void {
  // rrweb drops what a frame sends before it has read the document that holds the frame.
  let early: FrameMessage[] | undefined = document.readyState === 'loading' ? [] : undefined;
  addEventListener('message', (event: FrameMessage) => {
    if (event.data?.type !== 'rrweb') return;
    event.stopImmediatePropagation();
    if (early) early.push(event);
    else listener(event);
  });
  // After rrweb's own listener, which reads the document.
  document.addEventListener('DOMContentLoaded', () => {
    early?.forEach(listener);
    early = undefined;
  });
}
