import { EventEmitter, once } from 'node:events';
import { createServer } from 'node:http';
import { closeServer, listenOnLoopback } from '../../../recorder/loopback.ts';

export type SlowServer = Awaited<ReturnType<typeof startSlowServer>>;

/** A page's back end that answers when the script says so, which makes a race end the same way on any machine. */
export async function startSlowServer() {
  const page = new EventEmitter();
  const released = once(page, 'release');
  const server = createServer(async (request, response) => {
    if (request.url === '/shown') page.emit('shown');
    else await released;
    response.writeHead(204).end();
  });
  return {
    url: `http://127.0.0.1:${await listenOnLoopback(server)}`,
    /** Resolves once the page has shown the answer. Later requests are answered at once. */
    async answer() {
      const shown = once(page, 'shown');
      page.emit('release');
      await shown;
    },
    close: () => closeServer(server),
  };
}
