import { execFile } from 'node:child_process';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { beforeAll, expect, test } from 'vitest';
import { inPackage } from '../../recorder/package-root.ts';
import { callsIn, FAILLAB, runsIn } from '../recorder/taps/mcp/rig.ts';
import { Workspace } from '../support/workspace.ts';
import { npmWith } from './install.ts';

const TASK = inPackage('examples/mcp/task.yaml');
const BOOKING = [
  { type: 'type', text: 'Zoë', target: { role: 'textbox', name: 'Name' } },
  { type: 'select', text: 'Attic', target: { role: 'combobox', name: 'Room' } },
  { type: 'click', target: { role: 'checkbox', name: 'Projector' } },
  { type: 'click', target: { role: 'button', name: 'Book' } },
];
const TOOLS = ['snapshot', 'type', 'select_option', 'click', 'click', 'take_screenshot'].map(
  (name) => `browser_${name}`,
);

let server: string;
beforeAll(() => {
  server = path.join(npmWith('playwright-mcp', ['@playwright/mcp@0.0.86']), 'node_modules/@playwright/mcp/cli.js');
});

function client(workspace: Workspace, ...options: string[]) {
  const wrapped = [process.execPath, FAILLAB, 'mcp', '--dir', workspace.lab.folder, ...options, '--'];
  return [process.execPath, inPackage('examples/mcp/client.js'), ...wrapped, process.execPath, server];
}

async function runAlone(workspace: Workspace, [program, ...args]: string[], env = {}) {
  await promisify(execFile)(program, args, { cwd: workspace.folder, env: { ...process.env, ...env } });
  await expect.poll(() => runsIn(workspace)).toHaveLength(1);
  return runsIn(workspace)[0];
}

async function expectBooking(workspace: Workspace, run: { id: string }) {
  expect(run).toMatchObject({ outcome: 'passed', actions: BOOKING, findings: [] });
  expect(callsIn(workspace, run).map(([name]) => name)).toEqual(TOOLS);
  expect(workspace.events(run, 'tool.result').at(-1)?.content).toContainEqual(
    expect.objectContaining({ type: 'image', width: 1280 }),
  );
  expect(await workspace.json(['replay', run.id])).toMatchObject({
    mode: 'actions',
    valid: 20,
    passed: 20,
    reproduced: 20,
  });
}

test('a client on Playwright MCP is recorded inside `record`, and passes 20 of 20 replays', async () => {
  const workspace = Workspace.forTest();
  await expectBooking(workspace, await workspace.record(TASK, client(workspace)));
});

test('on its own with --task, it starts a run that passes 20 of 20 replays', async () => {
  const workspace = Workspace.forTest();
  await expectBooking(workspace, await runAlone(workspace, client(workspace, '--task', TASK)));
});

test('on its own with no task, it browses in a blank lab browser', async () => {
  const workspace = Workspace.forTest();
  const url = pathToFileURL(inPackage('examples/mcp/site/index.html')).href;
  const run = await runAlone(workspace, [...client(workspace), '--allow-unrestricted-file-access'], {
    BOOKING_URL: url,
  });
  expect(run).toMatchObject({ outcome: 'unjudged', actions: [{ type: 'navigate', text: url }, ...BOOKING] });
  expect(await workspace.json(['replay', run.id, '-n', '2'])).toMatchObject({ reproduced: 2 });
});
