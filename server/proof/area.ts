import { z } from 'zod';
import type { Campaign } from '../../core/campaign.ts';
import type { Run } from '../../core/run.ts';
import { baselineOf, checkCampaign } from '../../replay/check-campaign.ts';
import { Explainer } from '../../replay/explain/explain.ts';
import { junitReport } from '../../replay/junit.ts';
import type { Area, AreaContext } from '../area.ts';
import { ifReadable, queriesOf } from '../queries.ts';
import { indexOf } from '../viewing/lab-index.ts';
import type { ProofCalls } from './api.ts';

/** How many of a task's passing runs are read, where a campaign has none of its own. */
const NEWEST_PASSES = 200;
const ofCampaign = z.object({ campaign: z.string() });

export function proofArea({ catalog }: AreaContext): Area<ProofCalls> {
  const queries = queriesOf(catalog);
  const campaignOf = (id: string): Campaign => queries.campaign(id).campaign;
  const passesOf = (task: string): Run[] =>
    indexOf(catalog)
      .changesSince(undefined)
      .runs.filter((run) => run.task === task && run.outcome === 'passed')
      .slice(0, NEWEST_PASSES)
      .flatMap(({ id }) => ifReadable(() => catalog.run(id)) ?? []);

  return {
    calls: {
      alignRuns: {
        input: z.object({ a: z.string(), b: z.string() }),
        run: ({ a, b }) => new Explainer(catalog.lab, passesOf).align(queries.run(a).run, queries.run(b).run),
      },
      explainGroup: {
        input: ofCampaign.extend({ run: z.string() }),
        async run({ campaign: id, run }) {
          await indexOf(catalog).refresh(false);
          const campaign = campaignOf(id);
          const groups = campaign.groups.filter(({ runs }) => runs.includes(run));
          return new Explainer(catalog.lab, passesOf).campaign({ ...campaign, groups })[0]?.alignment ?? null;
        },
      },
      checkCampaign: {
        input: ofCampaign,
        run({ campaign: id }) {
          const campaign = campaignOf(id);
          return { ...checkCampaign(catalog, campaign), baseline: baselineOf(catalog, campaign)?.id ?? null };
        },
      },
      junitReport: {
        input: ofCampaign,
        run({ campaign: id }) {
          const campaign = campaignOf(id);
          return { xml: junitReport(campaign, checkCampaign(catalog, campaign)) };
        },
      },
    },
  };
}
