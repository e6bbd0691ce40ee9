import { isUtf8 } from 'node:buffer';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import sirv from 'sirv';
import { closeServer, hasLocalHost, listenOnLoopback } from '../../loopback.ts';
import type { Scope } from '../../process/scope.ts';

export interface Site {
  /** The port in the page's address. */
  port: number;
  /** Where it really listens, which differs when the wanted port was taken. */
  listening: number;
}

interface SharedServer {
  server: http.Server;
  port: Promise<number>;
  users: number;
}

/** Runs that want the same folder on the same port share one server, which keeps no state. */
const shared = new Map<string, SharedServer>();

export async function serveFolder(folder: string, wantedPort: number | undefined, scope: Scope): Promise<Site> {
  const key = JSON.stringify([folder, wantedPort]);
  const entry = shared.get(key) ?? start(folder, wantedPort);
  shared.set(key, entry);
  entry.users++;
  scope.defer(async () => {
    if (--entry.users > 0) return;
    shared.delete(key);
    await closeServer(entry.server);
  });
  const listening = await entry.port;
  return { port: wantedPort ?? listening, listening };
}

function start(folder: string, wantedPort: number | undefined): SharedServer {
  const files = sirv(folder, { dev: true, setHeaders: (response, name) => keepOwnCharset(response, folder, name) });
  const server = http.createServer((request, response) => {
    // A task's folder may hold a .env or a .git.
    const hidden = /(\/|\\|%2f|%5c)(\.|%2e)/i.test(request.url?.split('?')[0] ?? '');
    if (!hasLocalHost(request) || hidden) return void response.writeHead(403).end();
    files(request, response, () => void response.writeHead(request.url === '/favicon.ico' ? 204 : 404).end());
  });
  return { server, users: 0, port: listenOnLoopback(server, wantedPort).catch(() => listenOnLoopback(server)) };
}

/** Pages are served as UTF-8, so that one with no charset reads right. One in another encoding must speak for itself. */
function keepOwnCharset(response: http.ServerResponse, folder: string, name: string): void {
  const file = path.join(folder, name.endsWith('/') ? `${name}index.html` : name);
  if (!/\.html?$/i.test(file) || !fs.existsSync(file)) return;
  if (!isUtf8(fs.readFileSync(file))) response.setHeader('Content-Type', 'text/html');
}
