import { ofType, type RunEvent } from '../events.ts';

const MOST_MESSAGES = 3;
export const NO_LUCK = 'its chance did not come up';

/** One for each fault that the run should have had, and did not. */
export function faultWarnings(events: readonly RunEvent[]): string[] {
  return ofType(events, 'fault').flatMap(({ phase, message }) =>
    phase === 'skipped' && !message.endsWith(NO_LUCK) ? `A fault did not come about. ${message}.` : [],
  );
}

/** What faults did among these events. A page may make a hundred requests, so the rest are counted. */
export function faultMessages(events: readonly RunEvent[]): string[] {
  const messages = [
    ...new Set(ofType(events, 'fault').flatMap(({ phase, message }) => (phase === 'end' ? [] : message))),
  ];
  const more = messages.length - MOST_MESSAGES;
  return more > 1 ? [...messages.slice(0, MOST_MESSAGES), `And ${more} more`] : messages;
}
