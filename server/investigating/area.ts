import { z } from 'zod';
import { FAULT_KIND_NAMES } from '../../core/faults/catalogue.ts';
import { InvestigationStore } from '../../recorder/store/investigations.ts';
import type { Area, AreaContext } from '../area.ts';
import { NotFound } from '../queries.ts';
import { consent, replay } from '../work/area.ts';
import type { Jobs } from '../work/jobs.ts';
import type { InvestigatingCalls } from './api.ts';
import { readInvestigationSetup } from './investigation-setup.ts';
import { watchInvestigations } from './watch-investigations.ts';

const setup = replay.extend({
  kind: z.enum(['triage', 'stress', 'minimize', 'check']),
  budget: z.string().optional(),
  keep: z.string().optional(),
  seed: z.string().optional(),
  skip: z.array(z.enum(FAULT_KIND_NAMES)).optional(),
});

export function investigatingArea({ catalog, announce }: AreaContext, jobs: Jobs): Area<InvestigatingCalls> {
  const { folder } = catalog.lab;
  let stopWatching: (() => void) | undefined;
  const store = new InvestigationStore(folder);
  /** Nothing is watched until a page has asked. */
  const watched = (): InvestigationStore => {
    stopWatching ??= watchInvestigations(store, () => announce('investigations'));
    return store;
  };
  return {
    calls: {
      previewInvestigation: { input: setup, run: (given) => readInvestigationSetup(catalog, given).preview },
      startInvestigation: {
        input: setup.extend(consent),
        run: async (given) => jobs.start(await readInvestigationSetup(catalog, given).prepare(), given),
      },
      investigations: {
        input: z.object({ run: z.string() }),
        run: ({ run }) =>
          watched()
            .all()
            .items.filter(({ source }) => source === run),
      },
      investigation: {
        input: z.object({ id: z.string() }),
        run({ id }) {
          const found = watched().get(id);
          if (!found) throw new NotFound(`There is no investigation "${id}" in ${folder}.`);
          return found;
        },
      },
    },
    close: () => stopWatching?.(),
  };
}
