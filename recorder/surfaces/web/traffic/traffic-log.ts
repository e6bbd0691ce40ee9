import type { Protocol } from 'devtools-protocol';
import type { Sink } from '../../../sink.ts';
import type { CdpSession } from '../../../taps/cdp/cdp-pipe.ts';
import { within } from '../../../waiting.ts';
import { bodyOf, isPreflight, lowerCased, type HeldRequest, type Ruling } from './interception.ts';
import { StandIns } from './stand-ins.ts';
import { storeExchanges, type Exchange } from './store.ts';

const MAX_BODY_BYTES = 10 << 20;
const MAX_RUN_BYTES = 200 << 20;
const MAX_REQUESTS = 20_000;
const READ_PATIENCE_MS = 3000;

/**
 * For `Network.enable`. Without durable messages a body goes with its page, as when a script posts a form and moves on.
 * `Network.configureDurableMessages` would lose the bodies that a route or a rule gave.
 */
export const KEEPING_BODIES = {
  enableDurableMessages: true,
  maxTotalBufferSize: MAX_RUN_BYTES,
  maxResourceBufferSize: MAX_BODY_BYTES,
};

/** One hop of a request. */
interface Hop extends Exchange {
  session: CdpSession;
  /** When it began, in the browser's own seconds. */
  began: number;
  received: number;
  hasRawHeaders?: boolean;
  /** What has come of a stream that may never end. */
  chunks?: Buffer[];
  ended?: boolean;
  /** It was answered within the browser, as it will be again. */
  local?: boolean;
}

type WillBeSent = Protocol.Network.RequestWillBeSentEvent;
interface Beginning
  extends
    Pick<WillBeSent, 'requestId' | 'type' | 'timestamp' | 'wallTime' | 'redirectResponse'>,
    Partial<Pick<WillBeSent, 'redirectHasExtraInfo'>> {
  request: Omit<Protocol.Network.Request, 'initialPriority' | 'referrerPolicy'>;
}

/** Listens to a browser's traffic, and holds up none of it. Nothing is written until the end. */
export class TrafficLog {
  private readonly sink: Sink;
  /** By request id, across sessions: a frame's or a worker's first request begins in its parent. */
  private readonly hops = new Map<string, Hop[]>();
  private readonly rawHeaders = new Map<string, Protocol.Network.Headers[]>();
  private readonly disowned = new Set<string>();
  private readonly supplied = new Map<string, NonNullable<Ruling['respond']>>();
  private readonly standIns = new StandIns();
  private readonly reading = new Set<Promise<unknown>>();
  private bytes = 0;
  private overflowed = false;

  constructor(sink: Sink) {
    this.sink = sink;
  }

  watch(session: CdpSession, window: string | undefined): void {
    session.on('Network.requestWillBeSent', (event) => this.begin(session, window, event));
    session.on('Network.requestWillBeSentExtraInfo', ({ headers }) => this.standIns.learnHeaders(linesOf(headers)));
    session.on('Network.responseReceivedExtraInfo', ({ requestId, headers }) => {
      this.rawHeaders.set(requestId, [...(this.rawHeaders.get(requestId) ?? []), headers]);
    });
    const on = <E extends { requestId: string; timestamp?: number }>(act: (hop: Hop, event: E) => void) => {
      return (event: E): void => {
        const hop = this.hops.get(event.requestId)?.at(-1);
        if (!hop || hop.ended) return;
        hop.session = session;
        act(hop, event);
        if (event.timestamp) hop.durationMs = elapsed(hop, event.timestamp);
      };
    };
    session.on('Network.responseReceived', ({ requestId, response: { url, timing }, timestamp, type }) => {
      // Of a service worker's own script, only the answer is told.
      if (type !== 'Script' || this.hops.has(requestId)) return;
      const began = { timestamp: timing?.requestTime ?? timestamp, wallTime: Date.now() / 1000 };
      this.begin(session, window, { requestId, type, request: { method: 'GET', url, headers: {} }, ...began });
    });
    session.on(
      'Network.responseReceived',
      on((hop, { requestId, response, hasExtraInfo }) => {
        answered(hop, response, hasExtraInfo);
        if (response.mimeType === 'text/event-stream') this.follow(hop, requestId);
      }),
    );
    session.on(
      'Network.dataReceived',
      on((hop, { dataLength, data }) => {
        hop.received += dataLength;
        if (data && hop.received <= MAX_BODY_BYTES) hop.chunks?.push(Buffer.from(data, 'base64'));
      }),
    );
    session.on(
      'Network.loadingFinished',
      on((hop, { requestId }) => this.end(hop, requestId)),
    );
    session.on(
      'Network.loadingFailed',
      on((hop, { requestId, errorText, canceled }) => {
        if (!canceled) hop.error = errorText || 'net::ERR_FAILED';
        this.end(hop, requestId);
      }),
    );
  }

  /** For a request that the lab itself failed or answered: that says nothing of the site. */
  disown({ networkId, url }: HeldRequest): void {
    this.disowned.add(`${networkId} ${url}`);
  }

  /** For a request that a recording answered. The browser tells of no cookie in such an answer, and soon drops its body. */
  supply({ networkId, url }: HeldRequest, answer: NonNullable<Ruling['respond']>): void {
    this.supplied.set(`${networkId} ${url}`, answer);
  }

  /** A request as its page made it, before an agent's route changed it. */
  asMade(held: HeldRequest): HeldRequest {
    const hop = this.hops.get(held.networkId ?? '')?.at(-1);
    if (!hop) return held;
    return { ...held, method: hop.method, url: hop.url, body: hop.sent, headers: hop.requestHeaders ?? {} };
  }

  /** While the browser is still open. `secrets` are credentials that are known beforehand. */
  async store(wanted: (url: string) => boolean, secrets: string[]): Promise<void> {
    for (const [id, hops] of this.hops) for (const hop of hops) if (!hop.ended) this.end(hop, id);
    await within(READ_PATIENCE_MS, Promise.all(this.reading));
    const exchanges = [...this.hops].flatMap(([id, hops]) => {
      const raw = this.rawHeaders.get(id) ?? [];
      for (const hop of hops.filter(({ hasRawHeaders }) => hasRawHeaders))
        hop.headers?.push(...linesOf(raw.shift() ?? {}).filter(([name]) => name === 'set-cookie'));
      for (const hop of hops) {
        const { status, headers, body } = this.supplied.get(`${id} ${hop.url}`) ?? {};
        if (body) Object.assign(hop, { status, headers, body, omitted: undefined });
      }
      return hops.filter(({ local, url }) => !local && wanted(url) && !this.disowned.has(`${id} ${url}`));
    });
    for (const secret of secrets) this.standIns.learn(secret);
    await storeExchanges(this.sink, exchanges, this.standIns);
    const reason = `only the first ${MAX_REQUESTS} requests are kept`;
    if (this.overflowed) this.sink.emit({ type: 'capture.missing', what: 'network traffic', reason });
  }

  private begin(session: CdpSession, window: string | undefined, event: Beginning): void {
    const { requestId, request, redirectResponse, timestamp, type: kind = 'Other' } = event;
    if (!/^https?:/.test(request.url)) return;
    const hops = this.hops.get(requestId) ?? [];
    const previous = hops.at(-1);
    if (previous && !redirectResponse) return;
    if (!previous && this.hops.size >= MAX_REQUESTS) return void (this.overflowed = true);
    if (previous && redirectResponse) {
      answered(previous, redirectResponse, event.redirectHasExtraInfo ?? false);
      Object.assign(previous, { ended: true, durationMs: elapsed(previous, timestamp) });
    }
    const { method, url } = request;
    const hop: Hop = {
      ...{ t: this.sink.fromEpoch(event.wallTime * 1000), window, method, url, kind, durationMs: 0 },
      ...{ requestHeaders: lowerCased(request.headers), session, began: timestamp, received: 0 },
    };
    this.hops.set(requestId, [...hops, hop]);
    if (request.postDataEntries?.every(({ bytes }) => bytes !== undefined)) hop.sent = this.kept(bodyOf(request));
    else if (request.hasPostData) {
      this.read(session.send('Network.getRequestPostData', { requestId }), ({ postData, base64Encoded }) => {
        hop.sent = this.kept(Buffer.from(postData, base64Encoded ? 'base64' : 'utf8'));
      });
    }
  }

  private follow(hop: Hop, requestId: string): void {
    hop.chunks = [];
    this.read(hop.session.send('Network.streamResourceContent', { requestId }), ({ bufferedData }) => {
      hop.chunks?.unshift(Buffer.from(bufferedData, 'base64'));
      if (hop.ended && hop.chunks) hop.body = this.kept(Buffer.concat(hop.chunks)) ?? hop.body;
    });
  }

  private end(hop: Hop, requestId: string): void {
    hop.ended = true;
    const { status, method, kind, received, chunks } = hop;
    if (hop.local || hop.error !== undefined || status === undefined) return;
    if (method === 'HEAD' || status === 204 || isPreflight(method, hop.requestHeaders) || kind === 'Ping') return;
    const keep = (body: Buffer | undefined, size = body?.length ?? 0): void => {
      hop.body = this.kept(body);
      const limit = size > MAX_BODY_BYTES ? 'it is over 10 MB' : "the run's bodies are over 200 MB";
      hop.omitted = hop.body ? undefined : limit;
    };
    if (received > MAX_BODY_BYTES || this.bytes > MAX_RUN_BYTES) return keep(undefined, received);
    if (chunks?.length) return keep(Buffer.concat(chunks));
    if (!hop.headers?.some(([name, value]) => name === 'content-length' && value === '0'))
      hop.omitted = 'the browser no longer had it';
    this.read(hop.session.send('Network.getResponseBody', { requestId }), ({ body, base64Encoded }) => {
      const content = Buffer.from(body, base64Encoded ? 'base64' : 'utf8');
      keep(content);
      if (!base64Encoded && content.length !== body.length) declareUtf8(hop);
    });
  }

  private kept(content: Buffer | undefined): Buffer | undefined {
    if (!content || content.length > MAX_BODY_BYTES) return undefined;
    this.bytes += content.length;
    return this.bytes > MAX_RUN_BYTES ? undefined : content;
  }

  /** A read that fails leaves its hop as it was. */
  private read<T>(answer: Promise<T>, use: (answer: T) => void): void {
    const read: Promise<unknown> = answer.then(use, () => {}).finally(() => this.reading.delete(read));
    this.reading.add(read);
  }
}

function answered(hop: Hop, response: Protocol.Network.Response, hasRawHeaders: boolean): void {
  const { status, statusText, fromServiceWorker: local, timing } = response;
  const headers = linesOf(response.headers).filter(([name]) => name !== 'set-cookie');
  // The time for which a route or a rule held it is not the site's.
  const began = Math.max(hop.began, timing?.requestTime ?? 0);
  Object.assign(hop, { status, statusText, headers, hasRawHeaders, local, began });
}

function elapsed({ began }: Hop, timestamp: number): number {
  return Math.max(0, Math.round((timestamp - began) * 1000));
}

/** The browser joins a repeated header's values with line breaks. */
function linesOf(headers: Protocol.Network.Headers): [string, string][] {
  return Object.entries(headers).flatMap(([name, values]) =>
    String(values)
      .split('\n')
      .map((value): [string, string] => [name.toLowerCase(), value]),
  );
}

/** The browser gives text decoded, whatever its encoding was. */
function declareUtf8({ headers = [] }: Hop): void {
  const type = headers.find(([name]) => name === 'content-type');
  if (type) type[1] = `${type[1].replace(/;\s*charset=[^;]*/i, '')}; charset=utf-8`;
}
