import { EXIT } from './exit-codes.ts';
import { say } from './print/terminal.ts';

/** npm and the terminal each pass on the same Ctrl-C. */
const SAME_PRESS_MS = 1000;
let controller: AbortController | undefined;

/** Aborts on Ctrl-C or a request to end. A second Ctrl-C exits at once, and leaves clearing up to the reaper. */
export function interruptSignal(): AbortSignal {
  if (controller) return controller.signal;
  const interrupt = (controller = new AbortController());
  let first: number | undefined;
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    process.on(name, () => {
      if (first === undefined) say('Stopping…');
      first ??= performance.now();
      if (performance.now() - first > SAME_PRESS_MS) process.exit(EXIT.interrupted);
      interrupt.abort();
    });
  }
  return interrupt.signal;
}
