import http from 'node:http';
import net from 'node:net';
import type { Duplex } from 'node:stream';
import { messageOf } from '../../../core/errors.ts';
import { closeServer, isOwnRequest, listenOnLoopback, LOOPBACK, newSecret } from '../../loopback.ts';
import { browserPointers } from '../cdp/browser-pointers.ts';
import type { Pointers } from '../event-tap.ts';

/** The variables that the relay stands in for, each under its own name as a path. */
const RELAYED = ['FAILLAB_CDP_URL', 'FAILLAB_CDP_WS', 'FAILLAB_URL'];

/**
 * Addresses for a browser that does not exist yet. A server reads its variables once, at its start, so these stay the
 * same while each connection goes to the run that `open` gives.
 */
export async function startBrowserRelay(open: () => Promise<Pointers>): Promise<Pointers & { close(): Promise<void> }> {
  const secret = newSecret();
  const sockets = new Set<Duplex>();

  const destination = async (request: http.IncomingMessage): Promise<URL> => {
    const [, given, name = '', rest] = /^\/(\w+)\/(\w+)(.*)$/.exec(request.url ?? '') ?? [];
    if (!isOwnRequest(request) || given !== secret || !RELAYED.includes(name))
      throw new Error('Use the whole of the address that Failure Lab gave, path included.');
    return new URL(`${(await open()).env[name]}${rest}`);
  };

  const server = http.createServer((request, response) => {
    const refuse = (error: unknown): void => {
      if (response.headersSent) response.destroy();
      else response.writeHead(502, { 'content-type': 'text/plain' }).end(messageOf(error));
    };
    destination(request).then((url) => {
      const { method, headers } = request;
      const onward = http.request(url, { method, headers, agent: false }, (answer) =>
        answer.on('error', refuse).pipe(response.writeHead(answer.statusCode ?? 502, answer.headers)),
      );
      request.pipe(onward.on('error', refuse));
    }, refuse);
  });

  server.on('upgrade', (request, socket, head) => {
    sockets.add(socket.on('error', () => {}).on('close', () => sockets.delete(socket)));
    destination(request).then(
      ({ port, hostname, pathname }) => {
        const onward = net.connect({ port: Number(port), host: hostname, noDelay: true });
        const headers = Object.entries(request.headers).map(([name, value]) => `${name}: ${String(value)}\r\n`);
        onward.write(Buffer.concat([Buffer.from(`GET ${pathname} HTTP/1.1\r\n${headers.join('')}\r\n`), head]));
        onward.on('error', () => socket.destroy());
        socket.on('close', () => onward.destroy());
        socket.pipe(onward).pipe(socket);
      },
      (error: unknown) => socket.end(`HTTP/1.1 502 Bad Gateway\r\nConnection: close\r\n\r\n${messageOf(error)}`),
    );
  });

  const address = `${LOOPBACK}:${await listenOnLoopback(server)}/${secret}`;
  const { env, placeholders } = browserPointers(`http://${address}/FAILLAB_CDP_URL`, `ws://${address}/FAILLAB_CDP_WS`);
  return {
    env: { ...env, FAILLAB_URL: `http://${address}/FAILLAB_URL` },
    placeholders,
    async close() {
      for (const socket of sockets) socket.destroy();
      await closeServer(server);
    },
  };
}
