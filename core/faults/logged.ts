import { ofType, type RunEvent } from '../events.ts';

const MOST_MESSAGES = 3;

/** What faults did among these events. A page may make a hundred requests, so the rest are counted. */
export function faultMessages(events: readonly RunEvent[]): string[] {
  const messages = [
    ...new Set(ofType(events, 'fault').flatMap(({ phase, message }) => (phase === 'end' ? [] : message))),
  ];
  const more = messages.length - MOST_MESSAGES;
  return more > 1 ? [...messages.slice(0, MOST_MESSAGES), `And ${more} more`] : messages;
}
