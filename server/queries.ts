import { InputError } from '../core/errors.ts';
import type { Run } from '../core/run.ts';
import type { Catalog } from '../replay/catalog.ts';
import type { Api, OpenRun, RunSummary } from './api.ts';

export class NotFound extends Error {}

export function queriesOf(catalog: Catalog): Api {
  const { lab } = catalog;
  return {
    lab: () => ({ folder: lab.folder }),

    library() {
      const runs = catalog.runs();
      const campaigns = catalog.campaigns();
      const ended = new Set(runs.items.map(({ id }) => id));
      return {
        runs: runs.items.map(summarize),
        open: lab.runIds().flatMap((id) => (ended.has(id) ? [] : (ifReadable(() => openRun(catalog, id)) ?? []))),
        campaigns: campaigns.items.map(({ runs, reproducedBy, ...rest }) => ({
          ...rest,
          runs: runs.map(({ id }) => id),
        })),
        problems: [...new Set([...runs.problems, ...campaigns.problems])],
      };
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

function summarize(run: Run): RunSummary {
  const { id, createdAt, task, surface, instruction, campaign, outcome, silent, primary, steps, durationMs } = run;
  return { id, createdAt, task, surface, instruction, campaign, outcome, silent, primary, steps, durationMs };
}

function openRun(catalog: Catalog, id: string): OpenRun | undefined {
  const manifest = catalog.manifest(id);
  if (!manifest || manifest.result) return undefined;
  const { createdAt, task, instruction, campaign } = manifest;
  return { id, createdAt, task: task.id, surface: task.surface, instruction, campaign };
}
