import dgram from 'node:dgram';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import type { Campaign } from '../../../core/campaign.ts';
import type { Run } from '../../../core/run.ts';
import { Workspace } from '../../support/workspace.ts';
import { CREDENTIALS, startShop } from './shop.ts';

const SEEN = {
  cookies: 'hop,session,theme',
  account: 'Ann',
  counts: ['1', '2'],
  frame: 'frame',
  worker: 'worker',
  shared: 'shared',
  service: 'service',
  legacy: 'café',
  bytes: '0,255,128',
  stream: 'news',
  upload: 'uploaded',
  broken: 'failed',
  missing: 404,
  order: 'quick,slow',
  bought: 'Out of stock',
};

const workspace = new Workspace();
let run: Run;
let port: number;
afterAll(() => workspace.remove());

beforeAll(async () => {
  const shop = await startShop();
  port = shop.port;
  const oracle = [{ text: 'Receipt' }, { text: 'Thank you' }];
  const task = workspace.task('', { start: { url: `${shop.url}/` }, oracle, settle: 0.2 });
  const agent = workspace.agent(`
    await page.route('**/mine', (route) => route.fulfill({ body: 'routed' }));
    await page.route('**/asked', (route) => route.continue({ url: '${shop.url}/echo/rewritten' }));
    await page.route('**/buy', (route) => route.continue());
    await page.getByText('Ready').waitFor();
    const routes = await page.evaluate(() => Promise.all(['/mine', '/asked'].map((url) => fetch(url).then((r) => r.text()))));
    const [tab] = await Promise.all([context.waitForEvent('page'), page.getByText('Terms').click()]);
    await tab.waitForLoadState();
    const title = await tab.title();
    await tab.close();
    await page.getByText('Buy').click();
    await page.waitForURL('**/receipt');
    console.log(JSON.stringify({ ...JSON.parse(await page.evaluate('sessionStorage.seen')), routes, title }))`);
  run = await workspace.record(task, agent).finally(shop.close);
});

async function replay(...args: string[]): Promise<Run> {
  const campaign: Campaign = await workspace.json(['replay', run.id, '-n', '1', '--network', 'recorded', ...args]);
  return { ...campaign.runs[0]!, reproduced: campaign.reproduced } as Run;
}

test("a run replays after its site's server is gone", async () => {
  const seen = { ...SEEN, routes: ['routed', 'rewritten'], title: 'Terms of sale' };
  expect(JSON.parse(workspace.output(run))).toEqual(seen);
  expect(run.checks.map(({ ok }) => ok)).toEqual([true, false]);

  const again = await replay('--mode', 'cassette');
  expect(again).toMatchObject({ reproduced: 1, network: 'recorded', outcome: 'failed', divergences: [] });
  expect(JSON.parse(workspace.output(again))).toEqual(seen);
  expect(await replay('--mode', 'actions')).toMatchObject({ reproduced: 1, divergences: [] });
});

test('no key, auth header or cookie is on disk', () => {
  const { lab } = workspace;
  const blobs = path.join(lab.folder, 'blobs');
  const traffic = workspace.events(run, 'network').flatMap(({ sent, body }) => [sent ?? [], body ?? []].flat());
  const stored = [
    fs.readFileSync(path.join(lab.runFolder(run.id), 'events.jsonl'), 'utf8'),
    ...fs
      .readdirSync(blobs)
      .flatMap((start) => fs.readdirSync(path.join(blobs, start)).map((rest) => String(lab.blobs.get(start + rest)))),
  ].join('\n');
  expect(traffic.length).toBeGreaterThan(20);
  for (const secret of [...Object.values(CREDENTIALS), 'theme=dark']) expect(stored).not.toContain(secret);
  expect(stored).toContain('session=faillab-stand-in-');
});

test('what was not recorded is reported, and nothing reaches the network', async () => {
  const shop = await startShop(port);
  const udp = dgram.createSocket('udp4').bind(0, '127.0.0.1');
  onTestFinished(() => shop.close().then(() => void udp.close()));
  await once(udp, 'listening');
  let packets = 0;
  udp.on('message', () => packets++);
  const agent = workspace.agent(
    `await page.getByText('Ready').waitFor();
    const tried = await page.evaluate(async () => {
      const outcome = (work) => work.then(() => 'answered', () => 'failed');
      navigator.sendBeacon('/beacon', 'bye');
      document.head.append(Object.assign(document.createElement('link'), { rel: 'preconnect', href: location.origin }));
      const peer = new RTCPeerConnection({ iceServers: [{ urls: 'stun:127.0.0.1:${udp.address().port}' }] });
      peer.createDataChannel('chat');
      await peer.setLocalDescription();
      const gathered = new Promise((resolve) => (peer.onicecandidate = ({ candidate }) => candidate?.type === 'srflx' || resolve()));
      const socket = new WebSocket('ws://' + location.host + '/socket');
      const worker = new Worker(URL.createObjectURL(new Blob([\`fetch('\${location.origin}/from-worker').catch(() => postMessage(0))\`])));
      const heard = new Promise((resolve) => (worker.onmessage = resolve));
      return Promise.all([
        outcome(new Promise((resolve, reject) => Object.assign(socket, { onopen: resolve, onerror: reject }))),
        outcome(fetch('/buy', { method: 'POST', body: '{"item":"boat"}' })),
        outcome(fetch('/echo/new?api_key=${CREDENTIALS.key}')),
        outcome(navigator.serviceWorker.register('/other-service.js', { scope: '/other/' })),
        heard, gathered,
      ]);
    });
    const fresh = await (await browser.newContext()).newPage();
    console.log(tried.slice(0, 4).join(), await fresh.goto('${shop.url}/elsewhere').then(() => 'answered', () => 'failed'))`,
    'stray.mjs',
  );
  const stray = await replay('--mode', 'live', '--', ...agent);
  expect(workspace.output(stray)).toBe('failed,failed,failed,failed failed\n');
  expect({ connections: shop.connections, packets }).toEqual({ connections: 0, packets: 0 });
  const reported = workspace.events(stray, 'replay.divergence').map(({ message }) => message);
  expect(reported.map((line) => line.replace(/\w+:\/\/[^/]+/, '')).sort()).toEqual([
    'GET /echo/new?api_key=faillab-stand-in-1 was not recorded, and was not sent.',
    'GET /elsewhere was not recorded, and was not sent.',
    'GET /from-worker was not recorded, and was not sent.',
    'GET /other-service.js was not recorded, and was not sent.',
    'POST /beacon was not recorded, and was not sent.',
    'POST /buy was recorded only with another query or body, and was not sent.',
    'WebSocket /socket was not opened: only HTTP requests are recorded.',
  ]);
});
