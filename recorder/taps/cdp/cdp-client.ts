import type { Protocol } from 'devtools-protocol';
import type { WebSocket } from 'ws';
import { z } from 'zod';
import { parseJson } from '../../../core/json.ts';
import type { CdpMessage, CdpPipe } from './cdp-pipe.ts';

export interface CdpCommand {
  method: string;
  params: Record<string, unknown>;
  /** The page or frame that it was sent to; undefined for the browser. */
  targetId: string | undefined;
}

/** What the tap tells its surface. */
export interface CdpWatcher {
  /** The command and those after it wait for this. What it returns is called when the browser has answered. */
  onCommand(command: CdpCommand): Promise<(() => void) | undefined>;
  /** Whether an event comes of the lab's own watching, and so must not reach the agent. */
  isPrivate(event: CdpMessage): boolean;
  onError(error: unknown): void;
}

const commandSchema = z.object({
  id: z.number().int(),
  method: z.string(),
  params: z.record(z.string(), z.unknown()).nullish(),
  sessionId: z.string().nullish(),
});
type Command = z.infer<typeof commandSchema>;

/** One WebSocket client. It gets a session of its own on the pipe, which looks to it like a direct connection. */
export class CdpClient {
  private readonly socket: WebSocket;
  private readonly pipe: CdpPipe;
  private readonly watcher: CdpWatcher;
  private readonly rootSession: string;
  /** The target of each of its sessions. */
  private readonly sessions = new Map<string, string | undefined>();
  private readonly awaitingAnswer = new Map<string, () => void>();
  private queue = Promise.resolve();

  constructor(
    socket: WebSocket,
    pipe: CdpPipe,
    watcher: CdpWatcher,
    rootSession: string,
    targetId: string | undefined,
  ) {
    this.socket = socket;
    this.pipe = pipe;
    this.watcher = watcher;
    this.rootSession = rootSession;
    this.adopt(rootSession, targetId);
    socket.on('message', (data: Buffer) => this.enqueue(() => this.forward(data.toString())));
    socket.on('error', () => {}).on('close', () => this.enqueue(() => this.detach()));
  }

  private enqueue(work: () => Promise<void>): void {
    this.queue = this.queue.then(work).catch((error: unknown) => this.watcher.onError(error));
  }

  private async forward(raw: string): Promise<void> {
    const command = parseCommand(raw);
    if (!command)
      return this.reply({ error: { code: -32600, message: 'Message must be JSON with an id and a method' } });
    const { id, method } = command;
    const sessionId = command.sessionId || this.rootSession;
    const params = command.params ?? {};
    if (!this.sessions.has(sessionId)) {
      return this.reply({ id, error: { code: -32001, message: 'Session with given id not found.' } });
    }
    if (method === 'Browser.close') {
      // The oracle still needs the browser. To the agent it has closed.
      this.reply({ id, sessionId, result: {} });
      return this.socket.close();
    }
    const answered = await this.watcher.onCommand(
      this.unwrapped({ method, params, targetId: this.sessions.get(sessionId) }),
    );
    if (answered) this.awaitingAnswer.set(`${sessionId} ${id}`, answered);
    // Chromium would close such a context as the agent exits, before the oracle has seen it.
    const kept = method === 'Target.createBrowserContext' ? { ...params, disposeOnDetach: false } : params;
    this.pipe.write({ id, method, params: kept, sessionId });
  }

  /** Older clients send a page's commands inside one to the browser. */
  private unwrapped(command: CdpCommand): CdpCommand {
    const inner = command.method === 'Target.sendMessageToTarget' && parseCommand(String(command.params.message));
    if (!inner) return command;
    return {
      method: inner.method,
      params: inner.params ?? {},
      targetId: this.sessions.get(String(command.params.sessionId)),
    };
  }

  private adopt(sessionId: string, targetId: string | undefined): void {
    this.sessions.set(sessionId, targetId);
    this.pipe.claim(sessionId, (message, raw) => this.deliver(message, raw));
  }

  private deliver(message: CdpMessage, raw: string): void {
    if (message.id !== undefined) {
      const key = `${message.sessionId} ${message.id}`;
      this.awaitingAnswer.get(key)?.();
      this.awaitingAnswer.delete(key);
    } else if (message.method === 'Target.attachedToTarget') {
      const { sessionId, targetInfo } = message.params as Protocol.Target.AttachedToTargetEvent;
      this.adopt(sessionId, targetInfo.type === 'browser' ? undefined : targetInfo.targetId);
    } else if (message.method === 'Target.detachedFromTarget') {
      const { sessionId } = message.params as Protocol.Target.DetachedFromTargetEvent;
      this.sessions.delete(sessionId);
      this.pipe.release(sessionId);
    } else if (this.watcher.isPrivate(message)) return;
    if (message.sessionId === this.rootSession) this.reply(message);
    else this.socket.send(raw);
  }

  private reply(message: CdpMessage): void {
    this.socket.send(
      JSON.stringify(message.sessionId === this.rootSession ? { ...message, sessionId: undefined } : message),
    );
  }

  private async detach(): Promise<void> {
    for (const answered of this.awaitingAnswer.values()) answered();
    for (const sessionId of this.sessions.keys()) this.pipe.release(sessionId);
    await this.pipe.root.send('Target.detachFromTarget', { sessionId: this.rootSession }).catch(() => {});
  }
}

function parseCommand(raw: string): Command | undefined {
  return commandSchema.safeParse(parseJson(raw)).data;
}
