import { once } from 'node:events';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import { onTestFinished } from 'vitest';
import { startScriptedModel } from '../../../tasks/scripted-model.ts';
import type { Workspace } from '../../support/workspace.ts';
import { webAgent } from './rig.ts';

const PAGE = `<!doctype html><title>Shop</title><style>button { width: 200px; height: 100px }</style><body style="margin: 0">
  <button onclick="fetch('/api/coupon').then((answer) => answer.text()).then((text) => (total.value = text), () => {})">Apply coupon</button>
  <button onclick="receipt.textContent = 'Paid ' + total.value">Pay</button>
  <p>Total: <output id="total">50</output><p id="receipt">`;
const COLD_EVERY = 7;
const COLD_MS = 6000;

/**
 * A shop whose server is slow once in seven requests, the first among them, and an agent that pays a fixed time after
 * it has applied a coupon. Neither the page nor the server knows of any fault.
 */
export async function recordRace(space: Workspace) {
  let asked = 0;
  const server = http.createServer(({ url }, response) => {
    if (url !== '/api/coupon') return void response.writeHead(200, { 'content-type': 'text/html' }).end(PAGE);
    setTimeout(() => response.end('40'), asked++ % COLD_EVERY === 0 ? COLD_MS : 0);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  const start = { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/` };
  const task = space.task('', { start, instruction: 'Apply the coupon, and pay.', oracle: [{ text: 'Paid 40' }] });

  const moves = ['click(x=100, y=50)', 'click(x=300, y=50)', 'Done: I paid with the coupon.'];
  const model = await startScriptedModel(() => ({ text: moves.shift() }));
  const agentThat = (waits: string, name: string) =>
    webAgent(
      space,
      `for (let reply, step = 1; (reply = /x=(\\d+), y=(\\d+)/.exec(await ask('Step ' + step))); step++) {
        await click(Number(reply[1]), Number(reply[2]));
        if (step === 1) { ${waits} }
      }`,
      name,
    );
  const run = await space
    .record(task, agentThat('await sleep(1300)', 'hasty.mjs'), '--upstream', model.url)
    .finally(() => model.close());
  return { run, mended: agentThat(`while ((await read('total.value')) === '50') await sleep(50)`, 'mended.mjs') };
}
