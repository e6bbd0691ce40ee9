import { usesHostDisplay } from '../../core/task.ts';
import { HOST_WARNING } from '../../recorder/surfaces/desktop/host/warning.ts';
import { describeRoutes } from '../../recorder/taps/model/routes.ts';
import type { Catalog } from '../../replay/catalog.ts';
import { liveWarning } from '../../replay/live-warning.ts';
import { campaignToResume, planResume, resumeCampaign } from '../../replay/resume-campaign.ts';
import type { Prepared } from './jobs.ts';
import type { ResumePreview } from './world-api.ts';

export async function previewResume(catalog: Catalog, id: string): Promise<ResumePreview> {
  // Planning runs nothing of an imported run's, and the preview is what asks for trust.
  const resumption = await planResume(catalog, campaignToResume(catalog, id), { trust: true });
  const { plans, left, runs, changes, trust } = resumption;
  const warnings = new Set(plans.flatMap((plan) => liveWarning(plan, Math.min(left, runs), null) ?? []));
  return {
    left,
    changes,
    trust,
    traffic: describeRoutes(plans[0].routes).map((line) => `${line.replace(' (--upstream)', '')}.`),
    hostWarning: plans.some(({ task }) => usesHostDisplay(task)) ? HOST_WARNING : undefined,
    liveWarning: [...warnings].join(' ') || undefined,
  };
}

export async function prepareResume(catalog: Catalog, id: string, trust: boolean | undefined): Promise<Prepared> {
  const resumption = await planResume(catalog, campaignToResume(catalog, id), { trust });
  return {
    plan: resumption.plans[0],
    others: resumption.plans.slice(1),
    investigate: (job) =>
      resumeCampaign(catalog, resumption, {
        signal: job.signal,
        watch: (run) => job.runBegins(run),
        onProgress: (campaign, ended) => job.progressed(campaign, ended),
      }),
  };
}
