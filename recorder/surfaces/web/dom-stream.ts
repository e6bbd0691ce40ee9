import { isFields, parseJson } from '../../../core/json.ts';
import type { Sink } from '../../sink.ts';

const FLUSH_MS = 1000;
const FLUSH_BYTES = 1 << 20;
const RRWEB_META = 4;

/** Gathers one tab's rrweb events into `dom` events. */
export class DomStream {
  private readonly sink: Sink;
  private readonly window: string;
  private documents = 0;
  private pending: string[] = [];
  private pendingBytes = 0;
  private timer: NodeJS.Timeout | undefined;
  /** Undefined until the current page's stream has begun. */
  document: string | undefined;

  constructor(sink: Sink, window: string) {
    this.sink = sink;
    this.window = window;
  }

  add(payload: string): void {
    // It comes from the page's own world, so it may be anything.
    const event = parseJson(payload);
    if (!isFields(event)) return;
    if (event.type === RRWEB_META) {
      this.flush();
      this.document = `${this.window}.${++this.documents}`;
    }
    if (this.document === undefined) return;
    this.pending.push(payload);
    this.pendingBytes += payload.length;
    if (this.pendingBytes > FLUSH_BYTES) this.flush();
    else this.timer ??= setTimeout(() => this.flush(), FLUSH_MS).unref();
  }

  endDocument(): void {
    this.flush();
    this.document = undefined;
  }

  flush(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    const { window, document, pending } = this;
    if (document === undefined || pending.length === 0) return;
    this.pending = [];
    this.pendingBytes = 0;
    this.sink.emit({ type: 'dom', window, document, blob: this.sink.put(`[${pending.join(',')}]`) });
  }
}
