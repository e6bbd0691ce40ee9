// A shop with one bug, and agents that wander through it. It is the same page on the web and on the virtual phone.
import type { Workspace } from '../../support/workspace.ts';

export const BUTTONS = ['Wrap', 'Express', 'Order', 'Like', 'Help', 'Sort', 'Theme'];
const ROW = 50;

/** An order that is both wrapped and express loses its total, where `breaks` holds. */
export function shop(breaks = 'true') {
  return `<meta name="viewport" content="width=device-width"><title>Shop</title>
    <style>body { margin: 0 } button { display: block; width: 100%; height: ${ROW}px }</style>
    ${BUTTONS.map((name) => `<button onclick="press('${name}')">${name}</button>`).join('')}
    <p id="said"></p><p id="total"></p>
    <script>
      const pressed = new Set();
      async function press(name) {
        pressed.add(said.textContent = name);
        if (name === 'Order') total.textContent = pressed.has('Wrap') && pressed.has('Express') && (${breaks}) ? 'Total NaN' : 'Total 12';
      }
    </script>`;
}

export const SHOP_ORACLE = [{ not: { text: 'Total NaN' } }];

/** So many presses, of which only those at the three places, counted from 1, matter. */
export function wander(length: number, places: [number, number, number]) {
  return Array.from({ length }, (_, index) => BUTTONS[places.indexOf(index + 1)] ?? BUTTONS[3 + (index % 4)]);
}

const middleOf = (name: string) => (BUTTONS.indexOf(name) + 0.5) * ROW;

/** The start of an agent with `click(x, y)`. It speaks CDP, which is quicker than loading Playwright. */
export const CDP = `import { once } from 'node:events';
  import { setTimeout as sleep } from 'node:timers/promises';
  import WebSocket from '${import.meta.resolve('ws')}';
  const socket = new WebSocket(process.env.FAILLAB_CDP_WS);
  await once(socket, 'open');
  const waiting = [];
  let sessionId;
  socket.on('message', (data) => { const { id, result } = JSON.parse(data); waiting[id]?.(result); });
  const send = (method, params) => new Promise((resolve) => socket.send(JSON.stringify({ id: waiting.push(resolve) - 1, method, params, sessionId })));
  const { targetId } = (await send('Target.getTargets')).targetInfos.find(({ type }) => type === 'page');
  ({ sessionId } = await send('Target.attachToTarget', { targetId, flatten: true }));
  async function click(x, y) {
    for (const type of ['mousePressed', 'mouseReleased']) await send('Input.dispatchMouseEvent', { type, x, y, button: 'left', clickCount: 1 });
  }`;

export function webAgent(space: Workspace, names: string[]) {
  return space.script(`${CDP}; for (const y of [${names.map(middleOf)}]) await click(100, y); socket.close()`);
}

export function phoneAgent(space: Workspace, names: string[]) {
  return space.script(`import { execFileSync } from 'node:child_process';
    const shell = (...words) => String(execFileSync('adb', ['shell', ...words]));
    shell('uiautomator', 'dump');
    const tree = shell('cat', '/sdcard/window_dump.xml');
    for (const name of ${JSON.stringify(names)}) {
      const [, left, top, right, bottom] = new RegExp('"' + name + '"[^>]*bounds="\\\\[(\\\\d+),(\\\\d+)\\\\]\\\\[(\\\\d+),(\\\\d+)').exec(tree).map(Number);
      shell('input', 'tap', String((left + right) >> 1), String((top + bottom) >> 1));
    }`);
}
