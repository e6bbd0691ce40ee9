import { byTime, ofType, type EventOf, type RunEvent } from '../../core/events.ts';
import type { BlobStore } from '../../recorder/store/blobs.ts';
import type { HeldRequest } from '../../recorder/surfaces/web/traffic/interception.ts';
import { alike, bodyFields, queryFields, sameValue, type Fields } from './request-fields.ts';

export type Recorded = EventOf<'network'>;
export type Asked = Pick<HeldRequest, 'method' | 'url' | 'body'>;

interface Entry {
  event: Recorded;
  url: URL;
  fields?: Fields;
  used: boolean;
}

const READS = new Set(['GET', 'HEAD', 'OPTIONS']);
const PAGE_DATA = new Set(['Document', 'Fetch', 'XHR']);

/** Finds a request's answer among a run's. It keeps its place, so each replay needs its own. */
export class Exchanges {
  private readonly events: readonly RunEvent[];
  private readonly blobs: Pick<BlobStore, 'get'>;
  /** By method and origin. */
  private readonly entries = new Map<string, Entry[]>();
  /** The requests that may have changed what a site answers, in order. */
  private readonly writes: Entry[] = [];
  private readonly given = new Map<string, boolean>();
  private texts: Buffer[] | undefined;

  constructor(events: readonly RunEvent[], blobs: Pick<BlobStore, 'get'>) {
    this.events = events;
    this.blobs = blobs;
    for (const event of byTime(ofType(events, 'network'))) {
      if (!URL.canParse(event.url)) continue;
      const entry = { event, url: new URL(event.url), used: false };
      const key = `${event.method} ${entry.url.origin}`;
      if (!this.entries.get(key)?.push(entry)) this.entries.set(key, [entry]);
      if (!READS.has(event.method) && PAGE_DATA.has(event.kind)) this.writes.push(entry);
    }
  }

  /** Repeats come in their order. A read that is made more often than it was gets its last answer again. */
  take(request: Asked): Recorded | undefined {
    const matching = this.matching(request);
    const next = READS.has(request.method) ? this.nextRead(matching) : matching.find(({ used }) => !used);
    if (!next) return undefined;
    next.used = true;
    if (next.event.status !== undefined || next.event.error !== undefined) return next.event;
    // The page left before it heard. If it stays this time, it should not wait for an answer that is at hand.
    const heard = READS.has(request.method) && matching.find(({ event }) => event.status !== undefined)?.event;
    return heard ? { ...heard, durationMs: next.event.durationMs + heard.durationMs } : next.event;
  }

  /** How a request that has no answer stands to those that have. */
  whyNot(request: Asked): string {
    const times = this.matching(request).length;
    if (times > 0) return `was recorded only ${times === 1 ? 'once' : `${times} times`}`;
    return this.onPath(request).length > 0 ? 'was recorded only with another query or body' : 'was not recorded';
  }

  private onPath({ method, url }: Asked): Entry[] {
    const { origin, pathname } = new URL(url);
    return (this.entries.get(`${method} ${origin}`) ?? []).filter((entry) => sameValue(entry.url.pathname, pathname));
  }

  private matching(request: Asked): Entry[] {
    const query = queryFields(new URL(request.url));
    const whole = [...query, ...bodyFields(request.body)];
    // Where a body was not kept, any will do.
    const live = ({ event }: Entry): Fields => (event.sent ? whole : query);
    const recorded = (entry: Entry): Fields =>
      (entry.fields ??= [...queryFields(entry.url), ...bodyFields(this.blobs.get(entry.event.sent ?? ''))]);
    return this.onPath(request).filter((entry) => alike(recorded(entry), live(entry), (value) => this.isGiven(value)));
  }

  /** A page that polls more or less often than it did still sees each change just after the write that made it. */
  private nextRead(matching: Entry[]): Entry | undefined {
    const last = matching.findLast(({ used }) => used);
    const writes = this.writes.filter(({ url }) => url.origin === matching[0]?.url.origin);
    const since = writes.findLast(({ used }) => used)?.event.t ?? -Infinity;
    const until = writes.find(({ event }) => event.t > since)?.event.t ?? Infinity;
    const rest = matching.slice(last ? matching.indexOf(last) + 1 : 0);
    const current = rest.find(({ event }) => event.t >= since && event.t < until);
    return current ?? rest.findLast(({ event }) => event.t < until) ?? last ?? rest[0];
  }

  /** A write that differs only in its query or body, as a page's analytics do, must not hold the reads back. */
  passOver(request: Asked): void {
    const entry = READS.has(request.method) ? undefined : this.onPath(request).find(({ used }) => !used);
    if (entry && this.writes.includes(entry)) this.writes.splice(this.writes.indexOf(entry), 1);
  }

  private isGiven(value: string): boolean {
    this.texts ??= [
      ...ofType(this.events, 'value').map(({ target }) => Buffer.from(target.value ?? '')),
      ...ofType(this.events, 'network').flatMap(({ kind, body }) =>
        PAGE_DATA.has(kind) && body ? (this.blobs.get(body) ?? []) : [],
      ),
    ];
    const given = this.given.get(value) ?? this.texts.some((text) => text.includes(value));
    this.given.set(value, given);
    return given;
  }
}
