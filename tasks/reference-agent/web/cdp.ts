import { EventEmitter, once } from 'node:events';
import type { ProtocolMapping } from 'devtools-protocol/types/protocol-mapping.js';
import WebSocket from 'ws';

type Commands = ProtocolMapping.Commands;
type Events = ProtocolMapping.Events;

export type Send = <M extends keyof Commands>(
  method: M,
  ...params: Commands[M]['paramsType']
) => Promise<Commands[M]['returnType']>;

interface Incoming {
  id?: number;
  result?: unknown;
  error?: { message: string };
  method?: string;
  params?: unknown;
  sessionId?: string;
}

const TIMEOUT_MS = 60_000;

/** A bare DevTools connection. Loading an automation library would take most of a short run. */
export class Connection {
  private readonly socket: WebSocket;
  private readonly waiting = new Map<number, { session?: string; settle: (message: Incoming) => void }>();
  private readonly events = new EventEmitter();
  private lastId = 0;

  static async open(cdpUrl: string): Promise<Connection> {
    const response = await fetch(`${cdpUrl.replace(/\/$/, '')}/json/version`);
    if (!response.ok) throw new Error(`The browser's DevTools address answered ${response.status}.`);
    const { webSocketDebuggerUrl } = (await response.json()) as { webSocketDebuggerUrl: string };
    const socket = new WebSocket(webSocketDebuggerUrl);
    await once(socket, 'open');
    return new Connection(socket);
  }

  private constructor(socket: WebSocket) {
    this.socket = socket;
    socket.on('message', (data: Buffer) => {
      const message = JSON.parse(data.toString()) as Incoming;
      if (message.id !== undefined) this.waiting.get(message.id)?.settle(message);
      else this.events.emit(`${message.sessionId} ${message.method}`, message.params);
    });
    const gone = (): void =>
      this.waiting.forEach(({ settle }) => settle({ error: { message: 'the browser is gone' } }));
    socket.on('close', gone).on('error', gone);
  }

  get isOpen(): boolean {
    return this.socket.readyState === WebSocket.OPEN;
  }

  /** Commands for one session, or with none for the browser itself. */
  sender(session?: string): Send {
    return (method, ...[params]) =>
      new Promise((resolve, reject) => {
        const id = ++this.lastId;
        const timer = setTimeout(() => settle({ error: { message: 'the page did not answer' } }), TIMEOUT_MS);
        const settle = ({ result, error }: Incoming): void => {
          clearTimeout(timer);
          this.waiting.delete(id);
          if (error) reject(new Error(`${method} failed: ${error.message}`));
          else resolve(result as never);
        };
        this.waiting.set(id, { session, settle });
        this.socket.send(JSON.stringify({ id, method, params, sessionId: session }), (error) => {
          if (error) settle({ error });
        });
      });
  }

  on<E extends keyof Events>(session: string | undefined, event: E, listener: (...params: Events[E]) => void): void {
    this.events.on(`${session} ${event}`, listener as (...params: unknown[]) => void);
  }

  /** Fails a session's commands that will now get no answer. */
  abandon(session: string, why: string): void {
    for (const each of this.waiting.values()) if (each.session === session) each.settle({ error: { message: why } });
  }

  close(): void {
    this.socket.terminate();
  }
}
