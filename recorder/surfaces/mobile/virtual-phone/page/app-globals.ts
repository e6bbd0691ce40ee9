// Runs among a served page's own globals, before its scripts.
import { MAX_DIALOGS } from './protocol.ts';

let inARow = 0;

/** A script that opened dialogs without end would hold the whole phone, Home included. */
function limited<Args extends unknown[], Answer>(ask: (...args: Args) => Answer): (...args: Args) => Answer {
  return (...args) => {
    if (inARow === 0) queueMicrotask(() => (inARow = 0));
    if (++inARow > MAX_DIALOGS) throw new Error('Too many dialogs in a row');
    return ask(...args);
  };
}

if (window !== top) {
  window.alert = limited(alert.bind(window));
  window.confirm = limited(confirm.bind(window));
  window.prompt = limited(prompt.bind(window));
  // A web view has one window, so what would open another takes its place.
  window.open = (url) => {
    if (url) location.assign(url);
    return null;
  };
}
