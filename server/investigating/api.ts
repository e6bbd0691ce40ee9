import type { FaultKind } from '../../core/faults/catalogue.ts';
import type { Investigation, InvestigationKind } from '../../core/investigation.ts';
import type { HostConsent, Job, Problems, ReplayPreview, ReplaySetup } from '../work/api.ts';

export interface InvestigatingCalls {
  previewInvestigation(input: InvestigationSetup): InvestigationPreview;
  /** The job and the investigation have one id, so `stopJob` stops it. A check is a campaign, and no more. */
  startInvestigation(input: InvestigationSetup & HostConsent): Job;
  /** Those about a run, whichever process made them, newest first. */
  investigations(input: { run: string }): Investigation[];
  investigation(input: { id: string }): Investigation;
}

export type InvestigatingTopic = 'investigations';

/** As typed. A triage asks the real model too in `live` mode. A sweep tries each of `faults` by itself. */
export interface InvestigationSetup extends ReplaySetup {
  kind: InvestigationKind | 'check';
  budget?: string;
  /** The actions that a minimisation must keep. */
  keep?: string;
  /** The seed of every run. */
  seed?: string;
  /** What a sweep leaves out. */
  skip?: FaultKind[];
}

export interface InvestigationPreview extends Omit<ReplayPreview, 'problems'> {
  problems: Problems<InvestigationSetup>;
  /** The kinds of fault that the run can have, in this mode. */
  kinds: FaultKind[];
}
