import type { ReactNode } from 'react';
import type { Campaign } from '../../core/campaign.ts';
import { INVESTIGATION_NAMES } from '../../core/investigation.ts';
import { investigationLink } from './links.ts';
import { useInvestigations } from './use-investigations.ts';

/** The way back to the triage or sweep that made a campaign. */
export function PartOf({ campaign }: { campaign: Campaign }): ReactNode {
  const whole = useInvestigations(campaign.source).find(({ campaigns }) => campaigns.includes(campaign.id));
  if (!whole) return null;
  return (
    <a className="clip" href={investigationLink(whole.id)}>
      Part of {INVESTIGATION_NAMES[whole.kind].toLowerCase()} {whole.id}
    </a>
  );
}
