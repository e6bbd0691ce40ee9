import fs from 'node:fs';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { ListRootsRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { onTestFinished } from 'vitest';
import { textOf } from '../../../../core/model.ts';
import { inPackage } from '../../../../recorder/package-root.ts';
import { Catalog } from '../../../../replay/catalog.ts';
import type { Workspace } from '../../../support/workspace.ts';

export const FAILLAB = inPackage('bin/faillab.js');
export const SERVER = [process.execPath, inPackage('test/recorder/taps/mcp/server.js')];

/** The official client on the sample server, through `faillab mcp`. */
export async function connect(workspace: Workspace, options: string[] = [], env: Record<string, string> = {}) {
  const args = [FAILLAB, 'mcp', '--dir', workspace.lab.folder, ...options, '--', ...SERVER];
  const transport = new StdioClientTransport({ command: process.execPath, args, env, stderr: 'pipe' });
  let log = '';
  transport.stderr!.on('data', (text) => (log += text));
  const client = new Client({ name: 'sample-client', version: '1.0' }, { capabilities: { roots: {} } });
  client.setRequestHandler(ListRootsRequestSchema, () => ({ roots: [{ uri: 'file:///rooms' }] }));
  onTestFinished(() => client.close());
  await client.connect(transport);
  const use = async (name: string, text?: string, signal?: AbortSignal) => {
    const { content } = await client.callTool({ name, arguments: { text } }, undefined, { signal, timeout: 120_000 });
    return (content as { text?: string }[])[0]?.text;
  };
  return { client, use, pid: transport.pid!, log: () => log };
}

/** Those that have ended, oldest first. */
export function runsIn(workspace: Workspace) {
  return new Catalog(workspace.lab).runs().items.reverse();
}

/** Each call's name, with the text of its result. */
export function callsIn(workspace: Workspace, run: { id: string }) {
  const results = workspace.events(run, 'tool.result');
  return workspace.events(run, 'tool.call').map(({ id, call }) => {
    const own = results.filter((result) => result.call === id);
    return [call.name, ...own.map(({ isError, content }) => `${isError ? '! ' : ''}${textOf(content)}`)];
  });
}

export function storedText({ lab }: Workspace, run: { id: string }) {
  return ['run.json', 'events.jsonl'].map((name) => fs.readFileSync(`${lab.runsFolder}/${run.id}/${name}`)).join();
}
