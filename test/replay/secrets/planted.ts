import { createHash } from 'node:crypto';
import http from 'node:http';
import { closeServer, listenOnLoopback } from '../../../recorder/loopback.ts';
import type { Workspace } from '../../support/workspace.ts';

/** Made up as the test runs, so that no scanner finds a token in the repository. */
export function madeUp(seed: string, length: number): string {
  const letters = createHash('sha512').update(seed).digest('base64').replace(/\W/g, '');
  return `${letters.slice(0, length - 1)}7`;
}

/** Each is named for where it is planted, and is planted nowhere else. */
export const PLANTED = {
  'password field, key by key': `p@ss/"${madeUp('password', 9)}&`,
  'variable that the task names': `gift ${madeUp('gift', 12)}`,
  'served page': `acct-${madeUp('account', 12)}`,
  'output, in two writes': ['ghp', madeUp('github', 36)].join('_'),
  'cookie on the console': madeUp('cookie', 24),
  address: madeUp('address', 28),
  'network body': ['npm', madeUp('npm', 36)].join('_'),
  'base64 in a prompt': `ö${madeUp('base64', 14)}?>`,
  'command line': ['sk', 'proj', madeUp('key', 40)].join('-'),
  label: ['xoxb', '2910384756123', '1928374650192', madeUp('slack', 24)].join('-'),
};

const [PASSWORD, GIFT, ACCOUNT, GITHUB, COOKIE, ACCESS, NPM, ENCODED, KEY, SLACK] = Object.values(PLANTED);

export const EXPORT = { flags: ['--secret', `ACCOUNT=${ACCOUNT}`, '--secret', ENCODED], env: { GIFT_CODE: GIFT } };
export const GIVEN = {
  FAILLAB_SECRET_PASSWORD: PASSWORD,
  FAILLAB_SECRET_GIFT_CODE: GIFT,
  FAILLAB_SECRET_ACCOUNT: ACCOUNT,
};

/** The page knows only a digest of what is to be typed, so a replay that types a placeholder is turned away. */
function page(api: string): string {
  const digest = createHash('sha256')
    .update(PASSWORD + GIFT)
    .digest('hex');
  return `<title>Shop</title><style>b, input { color: #f0f; font: bold 28px sans-serif }</style>
    <p>Your account is <b>${ACCOUNT}</b></p>
    <p><label>Gift code <input id="gift" size="30"></label></p>
    <p><label>Password <input id="pass" type="password"></label></p>
    <button onclick="signIn()">Sign in</button><p id="said"></p>
    <script>
      async function signIn() {
        const bytes = await crypto.subtle.digest('SHA-256', new TextEncoder().encode(pass.value + gift.value));
        const digest = [...new Uint8Array(bytes)].map((byte) => byte.toString(16).padStart(2, '0')).join('');
        if (digest !== '${digest}') return void (said.textContent = 'Turned away');
        const body = new URLSearchParams({ pw: pass.value });
        const { session, access } = await (await fetch('${api}', { method: 'POST', body })).json();
        console.log('Cookie: theme=dark; sid=' + session);
        history.replaceState(null, '', '?access_token=' + access);
        said.textContent = 'Welcome, but the order was lost';
      }
    </script>`;
}

const AGENT = `
  process.stdout.write('Using ${GITHUB.slice(0, 15)}');
  const image_url = { url: 'data:image/png;base64,' + (await page.screenshot()).toString('base64') };
  const text = await page.innerText('body') + ' Auth: ${Buffer.from(`me:${ENCODED}`).toString('base64')}';
  const reply = await fetch(process.env.OPENAI_BASE_URL + '/chat/completions', { method: 'POST', body: JSON.stringify({
    model: 'scripted', stream: true, messages: [{ role: 'user', content: [{ type: 'text', text }, { type: 'image_url', image_url }] }] }) });
  const chunks = [...(await reply.text()).matchAll(/^data: (\\{.*)/gm)].map(([, data]) => JSON.parse(data));
  const call = JSON.parse(chunks.map(({ choices }) => choices[0].delta.tool_calls?.[0].function.arguments ?? '').join(''));
  console.log('${GITHUB.slice(15)}');
  await page.fill('#gift', process.env.GIFT_CODE);
  await page.click('#pass');
  await page.keyboard.type(call.text);
  await page.click('button');
  await page.waitForSelector('#said:not(:empty)');`;

/** The site's API, and a scripted model that streams the password three characters at a time. */
async function startServer() {
  const server = http.createServer((request, response) => {
    if (request.url === '/api') {
      const body = JSON.stringify({ session: COOKIE, access: ACCESS, note: `deployed with ${NPM}` });
      return void response.writeHead(200, { 'access-control-allow-origin': '*' }).end(body);
    }
    const pieces = JSON.stringify({ text: PASSWORD }).match(/.{1,3}/g)!;
    const deltas = pieces.map((piece, at) => ({
      tool_calls: [
        { index: 0, ...(at === 0 && { id: 'call_1' }), function: { name: at ? undefined : 'type', arguments: piece } },
      ],
    }));
    const events = [...deltas, {}].map((delta) => `data: ${JSON.stringify({ choices: [{ index: 0, delta }] })}\n\n`);
    response.writeHead(200, { 'content-type': 'text/event-stream' }).end(`${events.join('')}data: [DONE]\n\n`);
  });
  return { url: `http://127.0.0.1:${await listenOnLoopback(server)}`, close: () => closeServer(server) };
}

/** Records and labels a run with all ten. Its agent is written to `checkout`, where a replay elsewhere finds it. */
export async function plant(space: Workspace, checkout = space) {
  const server = await startServer();
  const task = space.task(page(`${server.url}/api`), {
    secrets: ['GIFT_CODE'],
    start: { serve: './site', viewport: { width: 800, height: 400 } },
    oracle: [{ text: 'Welcome' }, { text: 'Order placed' }],
  });
  const agent = [...checkout.agent(AGENT), '--api-key', KEY];
  const run = await space.json(['record', task, '--upstream', `${server.url}/v1`, '--', ...agent], { env: EXPORT.env });
  await space.json(['label', run.id, 'observation-hallucination', '--as', 'tester', '--note', `Seen with ${SLACK}`]);
  return { run, server };
}
