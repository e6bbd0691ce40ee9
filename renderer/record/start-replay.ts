import type { ReplaySetup } from '../../server/work/api.ts';
import { jobLink } from '../data/job-list.ts';
import type { DataSource } from '../data/source.ts';
import { campaignLink, go } from '../route.ts';
import { askConsent } from './host-consent.ts';

/** Resolves to whether it started. It does not where the setup has a problem, or the user says no. */
export async function startReplay(source: DataSource, setup: ReplaySetup): Promise<boolean> {
  const preview = await source.call('previewReplay', setup);
  const consent = Object.keys(preview.problems).length === 0 && (await askConsent(preview));
  if (!consent) return false;
  const { id, campaign } = await source.call('startReplay', { ...setup, ...consent });
  // With no campaign it has failed already, and its own page says why.
  go(campaign ? campaignLink(campaign.id) : jobLink(id));
  return true;
}
