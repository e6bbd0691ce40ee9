import type { Campaign } from '../../core/campaign.ts';
import { Catalog } from '../../replay/catalog.ts';
import { startServer } from '../../server/server.ts';
import { Workspace } from '../support/workspace.ts';

/** The demo, recorded and replayed by the CLI, and served. */
export async function recordDemo(replays: number) {
  const workspace = new Workspace();
  const campaign: Campaign = await workspace.json(['demo', '-n', String(replays)]);
  const server = await startServer({ lab: workspace.lab });
  return {
    workspace,
    campaign,
    run: new Catalog(workspace.lab).findRun('last'),
    url: server.url,
    async close() {
      await server.close();
      workspace.remove();
    },
  };
}
