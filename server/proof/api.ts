import type { CheckVerdict } from '../../core/check.ts';
import type { Alignment } from '../../core/parting.ts';

export interface ProofCalls {
  alignRuns(input: { a: string; b: string }): Alignment;
  /** The group that a run of a campaign is in, beside the nearest run that passed. Null where the lab has none. */
  explainGroup(input: { campaign: string; run: string }): Alignment | null;
  checkCampaign(input: { campaign: string }): CampaignCheck;
  junitReport(input: { campaign: string }): { xml: string };
}

export interface CampaignCheck extends CheckVerdict {
  /** The earlier campaign in which the failure came back under the same conditions. */
  baseline: string | null;
}
