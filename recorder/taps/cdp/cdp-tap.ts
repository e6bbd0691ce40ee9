import http from 'node:http';
import type { Duplex } from 'node:stream';
import type { Protocol } from 'devtools-protocol';
import { WebSocketServer, type WebSocket } from 'ws';
import { messageOf } from '../../../core/errors.ts';
import { closeServer, isOwnRequest, listenOnLoopback, LOOPBACK, newSecret } from '../../loopback.ts';
import { CdpClient, type CdpWatcher } from './cdp-client.ts';
import type { CdpPipe } from './cdp-pipe.ts';

export interface CdpTap {
  url: string;
  ws: string;
  /** Whether any client has connected. */
  readonly used: boolean;
  /** Drops every client, and takes none until what it returns is called. */
  cut(): () => void;
  close(): Promise<void>;
}

const REFUSAL =
  'This is a Failure Lab browser. Use the whole of FAILLAB_CDP_URL, path included, or connect to FAILLAB_CDP_WS.';

/**
 * Offers a browser on a pipe as Chromium's own debugging port would, under a secret path. `onConnection` hears of the
 * first client to come and the last to go.
 */
export async function startCdpTap(
  pipe: CdpPipe,
  watcher: CdpWatcher,
  onConnection?: (change: 'open' | 'close') => void,
): Promise<CdpTap> {
  const prefix = `/${newSecret()}`;
  const sockets = new WebSocketServer({ noServer: true, maxPayload: 1 << 28 });
  const bySession = new Map<string, WebSocket>();
  const server = http.createServer();
  const address = `${LOOPBACK}:${await listenOnLoopback(server)}${prefix}`;
  const ws = `ws://${address}/devtools/browser/lab`;
  let used = false;
  let cuts = 0;

  const routeOf = (request: http.IncomingMessage): string | undefined =>
    isOwnRequest(request) && request.url?.startsWith(`${prefix}/`) ? request.url.slice(prefix.length) : undefined;

  const listed = ({ targetId, type, title, url }: Protocol.Target.TargetInfo): object => {
    return {
      id: targetId,
      type,
      title,
      url,
      description: '',
      webSocketDebuggerUrl: `ws://${address}/devtools/page/${targetId}`,
    };
  };

  const sendWatched = async (method: string, params: Record<string, unknown>): Promise<unknown> => {
    const answered = await watcher.onCommand({ method, params, targetId: undefined });
    return pipe.root.sendUntyped(method, params).finally(answered);
  };

  const discover = async (route: string): Promise<unknown> => {
    const [, verb = 'list', argument = ''] = /^\/+json(?:\/(\w+))?\/?\??(.*)$/.exec(route) ?? ['', 'unknown'];
    switch (verb) {
      case 'version': {
        const { product, protocolVersion, userAgent, jsVersion } = await pipe.root.send('Browser.getVersion');
        const about = { 'Protocol-Version': protocolVersion, 'User-Agent': userAgent, 'V8-Version': jsVersion };
        return { Browser: product, ...about, webSocketDebuggerUrl: ws };
      }
      case 'list':
        return (await pipe.root.send('Target.getTargets')).targetInfos
          .filter(({ type }) => type !== 'browser_ui')
          .map(listed);
      case 'new': {
        const created = await sendWatched('Target.createTarget', {
          url: decodeURIComponent(argument) || 'about:blank',
        });
        return listed((await pipe.root.send('Target.getTargetInfo', created as { targetId: string })).targetInfo);
      }
      case 'activate':
      case 'close':
        return sendWatched(`Target.${verb}Target`, { targetId: argument });
      default:
        throw new Error(`Unknown endpoint ${route}`);
    }
  };

  const connect = async (request: http.IncomingMessage, socket: Duplex, head: Buffer): Promise<void> => {
    const [, kind, targetId = ''] = /^\/devtools\/(browser|page)\/([\w-]+)/.exec(routeOf(request) ?? '') ?? [];
    if (!kind) throw new Error(REFUSAL);
    const { sessionId } = await (kind === 'page'
      ? pipe.root.send('Target.attachToTarget', { targetId, flatten: true })
      : pipe.root.send('Target.attachToBrowserTarget'));
    sockets.handleUpgrade(request, socket, head, (client) => {
      used = true;
      if (sockets.clients.size === 1) onConnection?.('open');
      client.once('close', () => sockets.clients.size === 0 && server.listening && onConnection?.('close'));
      bySession.set(sessionId, client);
      new CdpClient(client, pipe, watcher, sessionId, kind === 'page' ? targetId : undefined);
    });
  };

  pipe.root.on('Target.detachedFromTarget', ({ sessionId }) => {
    bySession.get(sessionId)?.close();
    bySession.delete(sessionId);
  });
  server.on('request', (request, response) => {
    if (cuts > 0) return void response.destroy();
    const route = routeOf(request);
    if (route === undefined) return void response.writeHead(403, { 'content-type': 'text/plain' }).end(REFUSAL);
    discover(route).then(
      (answer) => response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(answer)),
      (error: unknown) => response.writeHead(404, { 'content-type': 'text/plain' }).end(messageOf(error)),
    );
  });
  server.on('upgrade', (request, socket, head) => {
    socket.on('error', () => {});
    if (cuts > 0) return void socket.destroy();
    connect(request, socket, head).catch((error: unknown) => {
      socket.end(`HTTP/1.1 403 Forbidden\r\nConnection: close\r\n\r\n${messageOf(error)}`);
    });
  });

  return {
    url: `http://${address}`,
    ws,
    get used() {
      return used;
    },
    cut() {
      cuts++;
      for (const client of sockets.clients) client.terminate();
      return () => void cuts--;
    },
    async close() {
      for (const client of sockets.clients) client.terminate();
      await closeServer(server);
    },
  };
}
