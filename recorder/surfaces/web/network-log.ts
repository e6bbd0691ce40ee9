import type { Protocol } from 'devtools-protocol';
import type { Sink } from '../../sink.ts';
import type { CdpSession } from '../../taps/cdp/cdp-pipe.ts';
import { StandIns } from './traffic/stand-ins.ts';

const SHOWN_IN_SNAPSHOTS = new Set<Protocol.Network.ResourceType>(['Image', 'Font', 'Stylesheet']);
const NEVER_ENDING = new Set<Protocol.Network.ResourceType>(['EventSource', 'WebSocket', 'Media']);
const MAX_RESOURCE_BYTES = 10 << 20;
const MAX_URL = 2000;

interface Request {
  session: CdpSession;
  method: string;
  /** As the page wrote it, before any redirect. */
  url: string;
  type: Protocol.Network.ResourceType | undefined;
  frameId: string | undefined;
  loaderId: string;
  mime?: string;
}

/** Logs failed requests, and keeps what DOM snapshots will need when the site is gone. */
export class NetworkLog {
  private readonly sink: Sink;
  private readonly onActivity: () => void;
  private readonly requests = new Map<string, Request>();
  private readonly stored = new Map<string, string>();
  private storing = 0;

  constructor(sink: Sink, onActivity: () => void) {
    this.sink = sink;
    this.onActivity = onActivity;
  }

  get busy(): boolean {
    return this.storing > 0 || [...this.requests.values()].some(({ type }) => !type || !NEVER_ENDING.has(type));
  }

  watch(session: CdpSession, window: string): void {
    const failed = ({ method, url }: Request, how: { status: number } | { error: string }): void => {
      const shown = new StandIns().request(url).slice(0, MAX_URL);
      this.sink.emit({ type: 'request.failed', window, method, url: shown, ...how });
    };
    session.on('Network.requestWillBeSent', ({ requestId, request: { method, url }, type, frameId, loaderId }) => {
      // A worker's script has no loader, and its end is reported to the worker.
      if (!loaderId || url.startsWith('data:') || this.requests.has(requestId)) return;
      this.requests.set(requestId, { session, method, url, type, frameId, loaderId });
    });
    session.on('Network.responseReceived', ({ requestId, response: { status, mimeType } }) => {
      const request = this.requests.get(requestId);
      if (request && status >= 400) {
        failed(request, { status });
        this.requests.delete(requestId);
      } else if (request) request.mime = mimeType;
    });
    session.on('Network.loadingFinished', ({ requestId }) => {
      const request = this.end(requestId);
      if (request?.type && SHOWN_IN_SNAPSHOTS.has(request.type)) void this.store(session, requestId, request);
    });
    session.on('Network.loadingFailed', ({ requestId, errorText, blockedReason, canceled }) => {
      const request = this.end(requestId);
      if (request && !canceled) failed(request, { error: errorText || `blocked: ${blockedReason}` });
    });
    session.on('Page.frameNavigated', ({ frame }) => {
      this.forget((request) => request.frameId === frame.id && request.loaderId !== frame.loaderId);
    });
    session.on('Page.frameDetached', ({ frameId }) => this.forget((request) => request.frameId === frameId));
    session.post('Network.enable', {});
  }

  /** The browser does not report the end of every request whose page has gone. */
  forget(gone: (request: Request) => boolean): void {
    for (const [id, request] of this.requests) if (gone(request)) this.requests.delete(id);
  }

  private end(requestId: string): Request | undefined {
    const request = this.requests.get(requestId);
    this.requests.delete(requestId);
    this.onActivity();
    return request;
  }

  private async store(session: CdpSession, requestId: string, { url, mime = '' }: Request): Promise<void> {
    this.storing++;
    try {
      const { body, base64Encoded } = await session.send('Network.getResponseBody', { requestId });
      const content = Buffer.from(body, base64Encoded ? 'base64' : 'utf8');
      if (content.length > MAX_RESOURCE_BYTES) {
        this.sink.emit({ type: 'capture.missing', what: url.slice(0, MAX_URL), reason: 'it is over 10 MB' });
        return;
      }
      const blob = this.sink.put(content);
      if (this.stored.get(url) !== blob) this.sink.emit({ type: 'resource', url, mime, blob });
      this.stored.set(url, blob);
    } catch {
      // The page that asked for it has gone, and so no later snapshot shows it.
    } finally {
      this.storing--;
    }
  }
}
