import { byTime, type RunEvent } from '../events.ts';
import { stepsOf } from '../steps.ts';

export interface AppError {
  /** Where it first came; 0 is before any action. */
  step: number;
  message: string;
  /** It came after the last action, or came again then. */
  last: boolean;
}

/**
 * The app's own signs of a bug: a crash, an uncaught exception or a server's error. Real sites log errors and lose
 * requests all the time, so those do not count. Nor does what follows a fault, which the lab brought about.
 */
export function appErrorsIn(events: readonly RunEvent[]): AppError[] {
  const provoked = byTime(events).find((event) => event.type === 'fault' && event.phase === 'start' && !event.request);
  const steps = stepsOf(events);
  const actions = steps.flatMap((step) => step.actions.map(({ start }) => ({ start, step: step.number })));
  const errors: AppError[] = [];
  for (const event of byTime(events)) {
    const message = event.t < (provoked?.t ?? Infinity) && errorOf(event);
    if (!message) continue;
    const before = actions.findLast(({ start }) => start <= event.t);
    const error = { step: before?.step ?? 0, message, last: before !== undefined && before === actions.at(-1) };
    const earlier = errors.find((each) => sameError(each, error));
    // One that was there before any action is no answer to the last.
    if (earlier) earlier.last = error.last && earlier.step > 0;
    else errors.push(error);
  }
  return errors;
}

/** Whether two runs had the same error, whatever its ports, ids and times. */
export function sameError(a: AppError, b: AppError): boolean {
  const masked = ({ message }: AppError): string => message.replace(/[\da-f-]*\d[\da-f-]*/gi, '#');
  return masked(a) === masked(b);
}

function errorOf(event: RunEvent): string | undefined {
  if (event.type === 'console' && event.level === 'error' && event.text.startsWith('Uncaught'))
    return event.text.split('\n')[0]?.slice(0, 200);
  if (event.type === 'request.failed' && (event.status ?? 0) >= 500)
    return `${event.method} ${URL.parse(event.url)?.pathname ?? event.url} was answered with ${event.status}`;
  if (event.type === 'window' && event.change === 'crash') return 'a tab crashed';
  if (event.type === 'app.exit' && event.code !== 0)
    return event.signal ? `it was ended by ${event.signal}` : `it exited with ${event.code}`;
  return undefined;
}
