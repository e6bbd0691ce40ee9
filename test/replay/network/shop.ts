import http from 'node:http';
import zlib from 'node:zlib';
import { closeServer, listenOnLoopback } from '../../../recorder/loopback.ts';

export const CREDENTIALS = {
  cookie: 'c00kie5ecretValue0123456789',
  hopCookie: 'h0pC00kieValue9876543210',
  token: 'b3arerT0kenValue0123456789',
  key: 'ap1KeyInTheScript0123456789',
};

/** Each way in which a page can ask for something. What it learns goes into `seen`. */
const PAGE = (other: string) => `<!doctype html><meta charset="utf-8"><title>Shop</title>
<button id="buy">Buy</button> <a href="/tab" target="_blank">Terms</a> <p id="out"></p> <iframe src="${other}/frame"></iframe>
<script>
  const seen = (window.seen = {});
  const text = (...request) => fetch(...request).then((response) => response.text());
  const message = (port) => new Promise((resolve) => (port.onmessage = ({ data }) => resolve(data)));
  const framed = new Promise((resolve) => addEventListener('message', ({ data }) => data.frame && resolve(data.frame)));
  window.ready = (async () => {
    seen.cookies = document.cookie.split('; ').map((cookie) => cookie.split('=')[0]).sort().join();
    const { access_token } = JSON.parse(await text('/login', { method: 'POST', body: '{"user":"ann"}' }));
    seen.account = await text('${other}/account?api_key=${CREDENTIALS.key}&_=' + Date.now(), { headers: { authorization: 'Bearer ' + access_token } });
    seen.counts = [await text('/count'), await text('/count')];
    seen.frame = await framed;
    seen.worker = await message(new Worker('/worker.js'));
    seen.shared = await message(new SharedWorker('/shared.js').port);
    await navigator.serviceWorker.register('/service.js');
    if (!navigator.serviceWorker.controller) await new Promise((resolve) => (navigator.serviceWorker.oncontrollerchange = resolve));
    seen.service = await text('/through-service');
    seen.legacy = await new Promise((resolve) => { window.legacy = resolve; document.head.append(Object.assign(document.createElement('script'), { src: '/legacy.js' })); });
    seen.bytes = [...new Uint8Array(await (await fetch('/bytes')).arrayBuffer())].join();
    seen.stream = await message(new EventSource('/stream'));
    const form = new FormData();
    form.append('note', 'hi');
    form.append('file', new File(['abc'], 'a.txt'));
    seen.upload = await text('/upload', { method: 'POST', body: form });
    seen.broken = await text('/broken').catch(() => 'failed');
    seen.missing = (await fetch('/missing')).status;
    const order = [];
    await Promise.all(['slow', 'quick'].map((name) => text('/' + name).then(() => order.push(name))));
    seen.order = order.join();
    out.textContent = 'Ready';
  })();
  buy.onclick = async () => {
    await ready;
    const body = JSON.stringify({ item: 'hat', id: crypto.randomUUID(), at: Date.now() });
    sessionStorage.seen = JSON.stringify({ ...seen, bought: await text('/buy', { method: 'POST', body }) });
    location = '/receipt';
  };
</script>`;

const SCRIPTS: Record<string, string> = {
  '/worker.js': `fetch('/echo/worker').then((r) => r.text()).then(postMessage)`,
  '/shared.js': `onconnect = ({ ports: [port] }) => fetch('/echo/shared').then((r) => r.text()).then((t) => port.postMessage(t))`,
  '/service.js': `onactivate = (event) => event.waitUntil(clients.claim());
    onfetch = (event) => { if (event.request.url.endsWith('/through-service')) event.respondWith(fetch('/echo/service')); };`,
};

/** A site with state, on two origins. It counts every connection, whatever is said on it. */
export async function startShop(port = 0) {
  let count = 0;
  const shop = { url: '', port, connections: 0, close: () => closeServer(server) };
  const server = http.createServer((request, response) => {
    const { pathname } = new URL(request.url ?? '', shop.url);
    const send = (body: string | Buffer, type = 'text/html', headers = {}, status = 200) =>
      void response
        .writeHead(status, {
          'content-type': type,
          'access-control-allow-origin': '*',
          'access-control-allow-headers': 'authorization',
          ...headers,
        })
        .end(body);
    const answers: Record<string, () => unknown> = {
      '/': () => send('', 'text/html', { location: '/shop', 'set-cookie': `hop=${CREDENTIALS.hopCookie}` }, 302),
      '/shop': () =>
        send(zlib.gzipSync(PAGE(`http://localhost:${shop.port}`)), 'text/html', {
          'content-encoding': 'gzip',
          'set-cookie': [`session=${CREDENTIALS.cookie}`, 'theme=dark'],
        }),
      '/frame': () =>
        send(
          `<script>fetch('/echo/frame').then((r) => r.text()).then((frame) => parent.postMessage({ frame }, '*'))</script>`,
        ),
      '/tab': () => send('<title>Terms of sale</title>'),
      '/login': () => send(JSON.stringify({ access_token: CREDENTIALS.token }), 'application/json'),
      '/account': () => send(request.headers.authorization === `Bearer ${CREDENTIALS.token}` ? 'Ann' : 'nobody'),
      '/count': () => send(String(++count)),
      '/legacy.js': () => send(Buffer.from('legacy("café")', 'latin1'), 'text/javascript; charset=iso-8859-1'),
      '/bytes': () => send(Buffer.of(0, 255, 128), 'application/octet-stream'),
      '/stream': () => response.writeHead(200, { 'content-type': 'text/event-stream' }).write('data: news\n\n'),
      '/upload': () => send('uploaded'),
      '/broken': () => request.socket.destroy(),
      '/slow': () => setTimeout(send, 700, 'slow'),
      '/quick': () => send('quick'),
      '/buy': () => send('Out of stock'),
      '/receipt': () => send('<h1>Receipt</h1><script>document.write(JSON.parse(sessionStorage.seen).bought)</script>'),
    };
    if (SCRIPTS[pathname]) send(SCRIPTS[pathname], 'text/javascript');
    else if (pathname.startsWith('/echo/')) send(pathname.slice(6));
    else (answers[pathname] ?? (() => send('No such page', 'text/plain', {}, 404)))();
  });
  server.on('connection', () => shop.connections++);
  shop.port = await listenOnLoopback(server, port);
  shop.url = `http://127.0.0.1:${shop.port}`;
  return shop;
}
