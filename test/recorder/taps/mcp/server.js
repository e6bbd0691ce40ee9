// An MCP server made with the official SDK, with a tool for each thing that a real one may do.
import { setTimeout as sleep } from 'node:timers/promises';
import { InMemoryTaskStore } from '@modelcontextprotocol/sdk/experimental/tasks/index.js';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { z } from 'zod';

const PIXEL = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg==';
const said = (text) => ({ content: [{ type: 'text', text }] });
const server = new McpServer(
  { name: 'sample-server', version: '2.0' },
  { capabilities: { tasks: { requests: { tools: { call: {} } } } }, taskStore: new InMemoryTaskStore() },
);
const tool = (name, run) => server.registerTool(name, { inputSchema: { text: z.string().optional() } }, run);

let release;
const released = new Promise((resolve) => (release = resolve));
let browser;

async function page() {
  const { chromium } = await import('playwright');
  if (!browser?.isConnected()) browser = await chromium.connectOverCDP(process.env.PLAYWRIGHT_MCP_CDP_ENDPOINT);
  return browser.contexts()[0].pages()[0];
}

tool('echo', ({ text }) => said(text));
tool('variable', ({ text }) => said(process.env[text] ?? 'unset'));
tool('picture', () => ({
  content: [
    { type: 'image', data: PIXEL, mimeType: 'image/png' },
    { type: 'audio', data: PIXEL, mimeType: 'audio/wav' },
    { type: 'resource', resource: { uri: 'memo://1', text: 'A memo' } },
  ],
}));
tool('structured', () => ({ content: [], structuredContent: { rooms: 2 } }));
tool('fail', () => Promise.reject(new Error('No such room')));
tool('wait', () => released.then(() => said('released')));
tool('release', () => (release(), said('releasing')));
tool('hang', (_, { signal }) => sleep(1e6, undefined, { signal }));
tool('roots', async () => said((await server.server.listRoots()).roots[0].uri));
tool('die', () => new Promise(() => process.stderr.write('Out of rooms\n', () => process.exit(3))));
tool('open', async ({ text }) => (await (await page()).goto(text), said('opened')));
tool('click', async ({ text }) => (await (await page()).getByRole('button', { name: text }).click(), said('clicked')));
tool('crash-browser', async () => {
  await page();
  const session = await browser.newBrowserCDPSession();
  const { processInfo } = await session.send('SystemInfo.getProcessInfo');
  process.kill(processInfo.find(({ type }) => type === 'browser').id, 'SIGKILL');
  return said('crashed');
});
server.experimental.tasks.registerToolTask(
  'later',
  { inputSchema: {}, execution: { taskSupport: 'required' } },
  {
    async createTask(_, { taskStore }) {
      const task = await taskStore.createTask({ pollInterval: 10 });
      await taskStore.storeTaskResult(task.taskId, 'completed', said('done at last'));
      return { task };
    },
    getTask: (_, { taskId, taskStore }) => taskStore.getTask(taskId),
    getTaskResult: (_, { taskId, taskStore }) => taskStore.getTaskResult(taskId),
  },
);

await server.connect(new StdioServerTransport());
// Playwright removes its temporary folder as it disconnects.
const leave = () => Promise.resolve(browser?.close()).finally(() => process.exit());
process.stdin.on('end', leave);
process.on('SIGTERM', leave);
