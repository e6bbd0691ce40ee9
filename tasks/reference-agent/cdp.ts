import { once } from 'node:events';
import type { ProtocolMapping } from 'devtools-protocol/types/protocol-mapping.js';
import WebSocket from 'ws';

type Commands = ProtocolMapping.Commands;

interface Incoming {
  id?: number;
  result?: unknown;
  error?: { message: string };
}

const TIMEOUT_MS = 30_000;

/** A bare DevTools connection to a browser's first tab. Loading an automation library would take most of a short run. */
export class Tab {
  private readonly socket: WebSocket;
  private readonly waiting = new Map<number, (message: Incoming) => void>();
  private lastId = 0;
  private sessionId: string | undefined;

  static async connect(cdpUrl: string): Promise<Tab> {
    const response = await fetch(`${cdpUrl.replace(/\/$/, '')}/json/version`);
    if (!response.ok) throw new Error(`The browser's DevTools address answered ${response.status}.`);
    const { webSocketDebuggerUrl } = (await response.json()) as { webSocketDebuggerUrl: string };
    const socket = new WebSocket(webSocketDebuggerUrl);
    await once(socket, 'open');
    const tab = new Tab(socket);
    const { targetInfos } = await tab.send('Target.getTargets');
    const page = targetInfos.find(({ type }) => type === 'page');
    if (!page) throw new Error('The browser has no tab.');
    tab.sessionId = (await tab.send('Target.attachToTarget', { targetId: page.targetId, flatten: true })).sessionId;
    return tab;
  }

  private constructor(socket: WebSocket) {
    this.socket = socket;
    socket.on('message', (data: Buffer) => {
      const message = JSON.parse(data.toString()) as Incoming;
      if (message.id !== undefined) this.waiting.get(message.id)?.(message);
    });
    const abandon = (): void => this.waiting.forEach((settle) => settle({ error: { message: 'the browser is gone' } }));
    socket.on('close', abandon).on('error', abandon);
  }

  send<M extends keyof Commands>(
    method: M,
    ...[params]: Commands[M]['paramsType']
  ): Promise<Commands[M]['returnType']> {
    const id = ++this.lastId;
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => settle({ error: { message: 'the page did not answer' } }), TIMEOUT_MS);
      const settle = ({ result, error }: Incoming): void => {
        clearTimeout(timer);
        this.waiting.delete(id);
        if (error) reject(new Error(`${method} failed: ${error.message}`));
        else resolve(result as Commands[M]['returnType']);
      };
      this.waiting.set(id, settle);
      this.socket.send(JSON.stringify({ id, method, params, sessionId: this.sessionId }), (error) => {
        if (error) settle({ error });
      });
    });
  }

  close(): void {
    this.socket.terminate();
  }
}
