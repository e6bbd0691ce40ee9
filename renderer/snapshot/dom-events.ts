import type { eventWithTime } from '@rrweb/types';
import { ofType, type EventOf, type RunEvent } from '../../core/events.ts';
import { readJson, type DataSource } from '../data/source.ts';

/** A restless page leaves thousands of parts, and a browser refuses that many requests at once. */
const AT_ONCE = 50;

/** Each snapshot of a document repeats the parts of the one before. They are kept for as long as the run is open. */
const read = new WeakMap<EventOf<'dom'>, eventWithTime[]>();

/** The rrweb events that lead up to a snapshot, in order. */
export async function domEventsOf(
  source: DataSource,
  events: readonly RunEvent[],
  snapshot: EventOf<'snapshot'>,
  signal: AbortSignal,
): Promise<eventWithTime[]> {
  const parts = ofType(events, 'dom').filter(({ document, id }) => document === snapshot.document && id < snapshot.id);
  const unread = parts.filter((part) => !read.has(part));
  for (let at = 0; at < unread.length; at += AT_ONCE) {
    const batch = unread.slice(at, at + AT_ONCE);
    await Promise.all(
      batch.map(async (part) => read.set(part, (await readJson(source, part.blob)) as eventWithTime[])),
    );
    signal.throwIfAborted();
  }
  return parts.flatMap((part) => read.get(part) ?? []);
}
