import { InputError } from '../core/errors.ts';
import type { Catalog } from '../replay/catalog.ts';
import type { Api } from './api.ts';
import { indexOf } from './viewing/lab-index.ts';

export class NotFound extends Error {}

export function queriesOf(catalog: Catalog): Api {
  const { lab } = catalog;
  return {
    lab: () => ({ folder: lab.folder }),

    library() {
      const index = indexOf(catalog);
      index.refreshNow();
      const { runs, open, campaigns, problems } = index.changesSince(undefined);
      return { runs, open, campaigns, problems };
    },

    run(id) {
      const run = catalog.run(id);
      if (!run) {
        const open = lab.manifest(id) !== undefined;
        throw new NotFound(open ? `Run ${id} is still being recorded.` : `There is no run "${id}" in ${lab.folder}.`);
      }
      return { run, events: lab.events(id) };
    },

    campaign(id) {
      const campaign = catalog.campaign(id);
      if (!campaign) throw new NotFound(`There is no campaign "${id}" in ${lab.folder}.`);
      const source = campaign.source === null ? null : (catalog.run(campaign.source) ?? null);
      return { campaign, source, planned: lab.campaign(id)?.runs ?? [] };
    },
  };
}

/** For reads whose failure the library's `problems` already tell of. */
export function ifReadable<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}
