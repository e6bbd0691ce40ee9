import type { Campaign } from '../core/campaign.ts';
import { checkRuns, type CheckVerdict } from '../core/check.ts';
import type { EventType } from '../core/events.ts';
import type { Catalog } from './catalog.ts';

const SIGNS_OF_LIFE: EventType[] = ['agent.connection', 'agent.observation', 'model.request', 'tool.call', 'input'];

export function checkCampaign(catalog: Catalog, campaign: Campaign, sameFailure = false): CheckVerdict {
  return checkRuns(campaign.runs, {
    source: campaign.source === null ? undefined : catalog.run(campaign.source),
    sameFailure,
    hadStarted: ({ id, steps }) => steps > 0 || catalog.lab.events(id).some(({ type }) => SIGNS_OF_LIFE.includes(type)),
  });
}
