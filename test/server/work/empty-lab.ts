import { expect, onTestFinished } from 'vitest';
import { Catalog } from '../../../replay/catalog.ts';
import { startServer } from '../../../server/server.ts';
import { Workspace } from '../../support/workspace.ts';

/** An empty lab that is served for the length of a test. */
export async function emptyLab() {
  const workspace = Workspace.forTest();
  const server = await startServer({ lab: workspace.lab });
  onTestFinished(() => server.close());
  const catalog = new Catalog(workspace.lab);
  const post = (name: string, input?: unknown) =>
    fetch(`${server.url}api/${name}`, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify(input),
    });
  const call = async (name: string, input?: unknown) => {
    const response = await post(name, input);
    const answer = await response.json();
    expect(response.status, answer?.error).toBe(200);
    return answer;
  };
  const recordLink = (task: string) => `${server.url}#/record?${new URLSearchParams({ task })}`;
  return { workspace, server, url: server.url, catalog, post, call, recordLink };
}
