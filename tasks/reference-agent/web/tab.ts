import type { Protocol } from 'devtools-protocol';
import type { Connection, Send } from './cdp.ts';

/** A request that has been open for longer is a stream or a long poll, and no sign of work. */
const REQUEST_AGE_MS = 10_000;
const AWAITED = new Set(['Document', 'XHR', 'Fetch', 'Script']);

/** One tab, and what its events have said of it. */
export class Tab {
  readonly targetId: string;
  readonly send: Send;
  /** While a dialog of the browser's is open, the page answers nothing. */
  dialog: Protocol.Page.JavascriptDialogOpeningEvent | undefined;
  ended: 'has closed' | 'has crashed' | undefined;
  private readonly requests = new Map<string, number>();

  static async attach(connection: Connection, targetId: string): Promise<Tab> {
    const { sessionId } = await connection.sender()('Target.attachToTarget', { targetId, flatten: true });
    const tab = new Tab(connection, targetId, sessionId);
    await tab.unlessHeld(
      Promise.all([tab.send('Page.enable'), tab.send('Network.enable', {}), tab.send('Inspector.enable')]),
    );
    return tab;
  }

  private constructor(connection: Connection, targetId: string, session: string) {
    this.targetId = targetId;
    const send = connection.sender(session);
    this.send = (method, ...params) => {
      const held = this.dialog && method !== 'Page.handleJavaScriptDialog';
      if (!this.ended && !held) return send(method, ...params);
      return Promise.reject(
        new Error(`${method} failed: ${this.ended ? `the tab ${this.ended}` : 'the page is held'}`),
      );
    };
    const end = (how: Tab['ended']): void => {
      this.ended ??= how;
      connection.abandon(session, `the tab ${how}`);
    };
    connection.on(
      undefined,
      'Target.detachedFromTarget',
      ({ sessionId }) => sessionId === session && end('has closed'),
    );
    connection.on(session, 'Inspector.targetCrashed', () => end('has crashed'));
    connection.on(session, 'Page.javascriptDialogOpening', (dialog) => {
      this.dialog = dialog;
      connection.abandon(session, 'the page is held');
    });
    connection.on(session, 'Page.javascriptDialogClosed', () => (this.dialog = undefined));
    connection.on(session, 'Network.requestWillBeSent', ({ requestId, type = 'Other' }) => {
      if (AWAITED.has(type)) this.requests.set(requestId, performance.now());
    });
    // By its first bytes, since a frame that moves to another process ends its request there.
    for (const event of ['Network.responseReceived', 'Network.loadingFailed'] as const)
      connection.on(session, event, ({ requestId }: { requestId: string }) => this.requests.delete(requestId));
  }

  get awaitsNetwork(): boolean {
    return [...this.requests.values()].some((since) => performance.now() - since < REQUEST_AGE_MS);
  }

  /** Undefined if a dialog holds the page, or opens before the work is done. */
  async unlessHeld<T>(work: Promise<T>): Promise<T | undefined> {
    try {
      return await work;
    } catch (error) {
      if (!this.dialog || this.ended) throw error;
      return undefined;
    }
  }
}
