// The HTTP API, as types alone: the server implements it and the renderer calls it.
import type { Campaign } from '../core/campaign.ts';
import type { RunEvent } from '../core/events.ts';
import type { LabelState } from '../core/labels/state.ts';
import type { ReportRun } from '../core/report.ts';
import type { Run } from '../core/run.ts';
import type { PatternId } from '../core/taxonomy.ts';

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

/** What has appeared, ended, gone, or been diagnosed or labelled again since the last change. */
export interface Change {
  runs: string[];
  campaigns: string[];
}

export interface OpenRun
  extends
    Pick<Run, 'id' | 'createdAt' | 'task' | 'surface' | 'instruction'>,
    Pick<Run, 'campaign' | 'mode' | 'source'> {
  /** From `driverOf`. */
  agent: string;
}

export interface RunSummary extends OpenRun, ReportRun, Pick<Run, 'steps' | 'durationMs'> {
  /** It was made from another tool's log. */
  converted?: true;
  /** The patterns of its other findings. */
  secondary: PatternId[];
  /** The start of its findings' messages, of its problem and of its last words, for searching. */
  said: string;
  labelState: LabelState;
  /** The name of the label that people settled on. */
  settled: string | null;
}

export type CampaignSummary = Omit<Campaign, 'runs' | 'reproducedBy' | 'groups'> & { runs: string[] };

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
