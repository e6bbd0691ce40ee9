// The HTTP API, as types alone: the server implements it and the renderer calls it.
import type { Campaign } from '../core/campaign.ts';
import type { RunEvent } from '../core/events.ts';
import type { Run } from '../core/run.ts';

/** `GET api/NAME[/ID]` answers with the function's result as JSON, or with an `ApiError`. */
export interface Api {
  lab(): { folder: string };
  library(): Library;
  run(id: string): RunDetail;
  campaign(id: string): CampaignDetail;
}

/** `GET api/blob/ID` and `GET api/video/RUN` answer with bytes; `GET api/changes` is a stream of `Change` events. */
export type StreamName = 'blob' | 'video' | 'changes';

export interface ApiError {
  error: string;
}

/** What has appeared, ended or gone since the last change. */
export interface Change {
  runs: string[];
  campaigns: string[];
}

type Listed = 'id' | 'createdAt' | 'task' | 'surface' | 'instruction' | 'campaign';
export type OpenRun = Pick<Run, Listed>;
export type RunSummary = Pick<Run, Listed | 'outcome' | 'silent' | 'primary' | 'steps' | 'durationMs'>;
export type CampaignSummary = Omit<Campaign, 'runs' | 'reproducedBy'> & { runs: string[] };

export interface Library {
  /** Newest first, like the campaigns. */
  runs: RunSummary[];
  /** Still being recorded. */
  open: OpenRun[];
  campaigns: CampaignSummary[];
  /** Why other runs and campaigns could not be read. */
  problems: string[];
}

export interface RunDetail {
  run: Run;
  events: RunEvent[];
}

export interface CampaignDetail {
  campaign: Campaign;
  source: Run | null;
  /** The id of every planned run, in order. */
  planned: string[];
}
