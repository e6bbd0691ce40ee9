import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';
import type { Workspace } from '../../support/workspace.ts';

const ws = pathToFileURL(createRequire(import.meta.url).resolve('ws')).href;

/** For an agent's code. `post` makes one model call, and `ask` reads its reply. */
export const MODEL = `const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
  const post = (content = 'What next?', more = {}) => fetch(process.env.OPENAI_BASE_URL + '/chat/completions', {
    method: 'POST', body: JSON.stringify({ model: 'scripted', messages: [{ role: 'user', content }], ...more }) });
  const ask = async (content) => (await (await post(content)).json()).choices[0].message.content;`;

/** An agent that speaks CDP itself, which starts much sooner than one that loads Playwright. */
export function webAgent(space: Workspace, code: string, name?: string) {
  return space.script(
    `import WebSocket from '${ws}'; import { once } from 'node:events'; ${MODEL}
    const [tab] = (await (await fetch(process.env.FAILLAB_CDP_URL + '/json/list')).json()).filter(({ type }) => type === 'page');
    const socket = new WebSocket(tab.webSocketDebuggerUrl);
    await once(socket, 'open');
    socket.on('close', () => { console.error('Error: the tab is gone'); process.exit(1); });
    const waiting = [];
    socket.on('message', (text) => { const { id, result } = JSON.parse(text); waiting[id]?.(result); });
    const send = (method, params) => new Promise((resolve) => socket.send(JSON.stringify({ id: waiting.push(resolve) - 1, method, params })));
    const read = async (expression) => (await send('Runtime.evaluate', { expression, returnByValue: true, awaitPromise: true })).result.value;
    const type = (text) => send('Input.insertText', { text });
    const click = async (x, y) => {
      for (const type of ['mousePressed', 'mouseReleased']) await send('Input.dispatchMouseEvent', { type, x, y, button: 'left', clickCount: 1 });
    };
    ${code};
    process.exit(0);`,
    name,
  );
}

/** An agent whose `run` gives what a shell command printed. */
export function shellAgent(space: Workspace, code: string) {
  return space.script(`import { execSync } from 'node:child_process'; ${MODEL}
    const run = (line) => execSync(line, { encoding: 'utf8' }).trim(); ${code}`);
}

/** What each of a run's faults did, as `kind phase`. */
export function faultLog(space: Workspace, run: { id: string }) {
  return space.events(run, 'fault').map(({ fault, phase }) => `${fault.kind} ${phase}`);
}
