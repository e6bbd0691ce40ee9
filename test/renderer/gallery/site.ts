// A page that uses images and styles in every way that a snapshot must restore, from its own origin and a second one.
import fs from 'node:fs';
import http from 'node:http';
import { closeServer, listenOnLoopback } from '../../../recorder/loopback.ts';

const TYPES: Record<string, string> = { html: 'text/html', css: 'text/css' };

/** `NAME-RRGGBB.svg` is a square of that colour. Other paths are the files beside this one. */
async function serve(other: () => string) {
  const server = http.createServer((request, response) => {
    const colour = /-([0-9a-f]{6})\.svg$/.exec(request.url!)?.[1];
    const [, name, extension = ''] = /(\w+\.(html|css))$/.exec(request.url!) ?? [];
    if (colour) {
      const square = `<svg xmlns="http://www.w3.org/2000/svg" width="40" height="40"><path d="M0 0h40v40H0z" fill="#${colour}"/></svg>`;
      response.writeHead(200, { 'content-type': 'image/svg+xml' }).end(square);
    } else if (name) {
      const text = fs.readFileSync(new URL(name, import.meta.url), 'utf8').replaceAll('OTHER', other());
      response.writeHead(200, { 'content-type': TYPES[extension] }).end(text);
    } else response.writeHead(404).end();
  });
  const site = { port: await listenOnLoopback(server), connections: 0, close: () => closeServer(server) };
  server.on('connection', () => site.connections++);
  return site;
}

export async function serveGallery() {
  const otherOrigin = (): string => `http://localhost:${other.port}`;
  const other = await serve(otherOrigin);
  const own = await serve(otherOrigin);
  return { own, other, url: `http://127.0.0.1:${own.port}/index.html` };
}
