// Streams the DOM with rrweb. It runs in the page's own world, the only one where calls that change a style sheet or
// attach a shadow root can be seen.
import { record } from 'rrweb';
import { DOM_BINDING } from './reports.ts';

const started = Symbol.for(DOM_BINDING);
const { stringify } = JSON;
const send = Reflect.get(globalThis, DOM_BINDING) as ((payload: string) => void) | undefined;
Reflect.deleteProperty(globalThis, DOM_BINDING);

if (send && !(started in document)) {
  Object.defineProperty(document, started, { value: true });
  record({
    emit: (event) => send(stringify(event)),
    recordAfter: 'DOMContentLoaded',
    recordCrossOriginIframes: true,
    sampling: { mousemove: false, mouseInteraction: false, scroll: 30 },
    // An error in rrweb must not become the page's.
    errorHandler: () => true,
  });
  // Frames of other origins post their DOM up to this one. rrweb's listener is ahead of this; the page's are behind.
  addEventListener('message', (event: MessageEvent<{ type?: unknown } | null>) => {
    if (event.data?.type === 'rrweb') event.stopImmediatePropagation();
  });
}
