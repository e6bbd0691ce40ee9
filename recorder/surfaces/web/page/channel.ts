import { PROBE_BINDING, TRACED_REPORT, type Report, type TracedReport } from './reports.ts';

export function report(message: Report): void {
  (Reflect.get(globalThis, PROBE_BINDING) as ((payload: string) => void) | undefined)?.(JSON.stringify(message));
}

/** `Error.stack` hides the frames of other worlds. A console message's stack has them all. */
export function reportTraced(message: TracedReport): void {
  console.debug(TRACED_REPORT, JSON.stringify(message));
}

/** The epoch time of a moment on this page's clock, read afresh so that the two cannot drift apart. */
export function epochTime(pageTime = performance.now()): number {
  return Date.now() - (performance.now() - pageTime);
}
