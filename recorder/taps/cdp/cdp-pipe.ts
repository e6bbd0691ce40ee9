import type { Readable, Writable } from 'node:stream';
import type { ProtocolMapping } from 'devtools-protocol/types/protocol-mapping.js';

type Commands = ProtocolMapping.Commands;
type Events = ProtocolMapping.Events;
export type ParamsOf<M extends keyof Commands> = NonNullable<Commands[M]['paramsType'][0]>;

export interface CdpMessage {
  id?: number;
  sessionId?: string;
  method?: string;
  params?: unknown;
  result?: unknown;
  error?: { code: number; message: string };
}

export class CdpError extends Error {}

type Receiver = (message: CdpMessage, raw: string) => void;
const ROOT = '';

/** Chromium's debugging pipe. Unlike a port, nobody else can reach it, and Chromium ends when it closes. */
export class CdpPipe {
  readonly root: CdpSession;
  private readonly output: Writable;
  private readonly receivers = new Map<string, Receiver>();
  private readonly sessions = new Set<CdpSession>();
  private readonly onError: (error: unknown) => void;
  private unread: Buffer[] = [];
  closed = false;

  /** `onError` gets whatever a receiver throws, so that one run's fault does not end the others. */
  constructor(output: Writable, input: Readable, onError: (error: unknown) => void) {
    this.output = output.on('error', () => {});
    this.onError = onError;
    this.root = this.session(ROOT);
    input.on('data', (data: Buffer) => this.read(data)).on('error', () => {});
    input.on('close', () => {
      this.closed = true;
      for (const session of this.sessions) session.close('The browser has ended');
    });
  }

  /** A session for the lab's own use. */
  session(id: string): CdpSession {
    const session = new CdpSession(this, id, () => {
      this.sessions.delete(session);
      this.release(id);
    });
    this.sessions.add(session);
    this.claim(id, (message) => session.receive(message));
    return session;
  }

  claim(sessionId: string, receiver: Receiver): void {
    this.receivers.set(sessionId, receiver);
  }

  release(sessionId: string): void {
    this.receivers.delete(sessionId);
  }

  write(message: CdpMessage): void {
    if (!this.closed) this.output.write(`${JSON.stringify(message)}\0`);
  }

  private read(data: Buffer): void {
    let start = 0;
    for (let end = data.indexOf(0); end !== -1; start = end + 1, end = data.indexOf(0, start)) {
      const raw = Buffer.concat([...this.unread, data.subarray(start, end)]).toString();
      this.unread = [];
      try {
        const message = JSON.parse(raw) as CdpMessage;
        this.receivers.get(message.sessionId ?? ROOT)?.(message, raw);
      } catch (error) {
        this.onError(error);
      }
    }
    if (start < data.length) this.unread.push(data.subarray(start));
  }
}

export class CdpSession {
  readonly id: string;
  private readonly pipe: CdpPipe;
  private readonly onClose: () => void;
  private readonly calls = new Map<number, (message: CdpMessage) => void>();
  private readonly listeners = new Map<string, ((params: never) => void)[]>();
  // Far from any client's ids: Chromium answers on the root session when a client's own has gone.
  private lastId = 1e9;
  private closedBecause: string | undefined;

  constructor(pipe: CdpPipe, id: string, onClose: () => void) {
    this.pipe = pipe;
    this.id = id;
    this.onClose = onClose;
  }

  send<M extends keyof Commands>(
    method: M,
    ...[params]: Commands[M]['paramsType']
  ): Promise<Commands[M]['returnType']> {
    return this.sendUntyped(method, params) as Promise<Commands[M]['returnType']>;
  }

  /** For commands whose failure only means that the target has gone. */
  post<M extends keyof Commands>(method: M, ...params: Commands[M]['paramsType']): void {
    this.send(method, ...params).catch(() => {});
  }

  sendUntyped(method: string, params: unknown): Promise<unknown> {
    const closedBecause = this.pipe.closed ? 'The browser has ended' : this.closedBecause;
    if (closedBecause) return Promise.reject(new CdpError(closedBecause));
    const id = ++this.lastId;
    this.pipe.write({ id, method, params, sessionId: this.id || undefined });
    return new Promise((resolve, reject) => {
      this.calls.set(id, ({ result, error }) => (error ? reject(new CdpError(error.message)) : resolve(result)));
    });
  }

  on<E extends keyof Events>(event: E, listener: (params: Events[E][0]) => void): void {
    this.listeners.set(event, [...(this.listeners.get(event) ?? []), listener]);
  }

  receive(message: CdpMessage): void {
    if (message.id === undefined) {
      for (const listener of this.listeners.get(message.method ?? '') ?? []) listener(message.params as never);
    } else {
      this.calls.get(message.id)?.(message);
      this.calls.delete(message.id);
    }
  }

  /** Fails the calls that are waiting. A crashed page answers none of them. */
  abandonCalls(reason: string): void {
    for (const settle of this.calls.values()) settle({ error: { code: 0, message: reason } });
    this.calls.clear();
  }

  close(reason: string): void {
    this.closedBecause = reason;
    this.abandonCalls(reason);
    this.onClose();
  }
}
