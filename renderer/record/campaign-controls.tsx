import type { ReactNode } from 'react';
import type { CampaignDetail } from '../../server/api.ts';

/** Progress and cancel, for one line of a heading. Nothing once the campaign has ended. */
export function CampaignControls({ detail }: { detail: CampaignDetail }): ReactNode {
  const { campaign, planned } = detail;
  if (!campaign.running) return null;
  return <progress aria-label="Progress" value={campaign.runs.length} max={planned.length} />;
}
