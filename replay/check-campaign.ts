import type { Campaign } from '../core/campaign.ts';
import { checkRuns, type CheckVerdict } from '../core/check.ts';
import { caveatsOf } from '../core/comparison.ts';
import { InputError } from '../core/errors.ts';
import type { EventType } from '../core/events.ts';
import { failed } from '../core/groups.ts';
import type { Catalog } from './catalog.ts';

const SIGNS_OF_LIFE: EventType[] = ['agent.connection', 'agent.observation', 'model.request', 'tool.call', 'input'];

export function checkCampaign(catalog: Catalog, campaign: Campaign, sameFailure = false): CheckVerdict {
  return checkRuns(campaign.runs, {
    source: campaign.source === null ? undefined : catalog.run(campaign.source),
    sameFailure,
    hadStarted: ({ id, steps }) => steps > 0 || catalog.lab.events(id).some(({ type }) => SIGNS_OF_LIFE.includes(type)),
  });
}

/** The latest campaign before this one in which the same failure came back, under the same conditions. */
export function baselineOf(catalog: Catalog, campaign: Campaign): Campaign | undefined {
  const { lab } = catalog;
  if (campaign.source === null) return undefined;
  const earlier = lab.campaignIds().flatMap((id) => {
    try {
      const manifest = lab.campaign(id);
      return manifest?.source === campaign.source && manifest.createdAt < campaign.createdAt ? manifest : [];
    } catch (error) {
      if (error instanceof InputError) return [];
      throw error;
    }
  });
  for (const { id } of earlier.sort((a, b) => b.createdAt.localeCompare(a.createdAt))) {
    const other = catalog.campaign(id);
    const cameBack = other?.groups.some((group) => group.reproduces && failed(group));
    if (other && cameBack && caveatsOf(other, campaign).length === 0) return other;
  }
  return undefined;
}
