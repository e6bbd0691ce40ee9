import { z } from 'zod';
import { groupRuns, type RunGroup } from './groups.ts';
import { FORMAT_VERSION, modeSchema, ownerSchema, type Mode, type Run } from './run.ts';
import { reproduces } from './signature.ts';
import { wilson } from './statistics.ts';

export const campaignManifestSchema = z.object({
  format: z.literal(FORMAT_VERSION),
  id: z.string(),
  createdAt: z.iso.datetime(),
  mode: modeSchema,
  source: z.string().nullable(),
  tasks: z.array(z.string()),
  /** The id of every planned run, in order. One that never started has no folder. */
  runs: z.array(z.string()),
  owner: ownerSchema,
  ended: z.boolean(),
});
export type CampaignManifest = z.infer<typeof campaignManifestSchema>;

export interface Campaign {
  id: string;
  mode: Mode;
  /** The runs that have ended. */
  runs: Run[];
  valid: number;
  passed: number;
  reproduced: number;
  /** Wilson 95% of reproduced / valid, or of passed / valid without a source run. */
  interval: [number, number];
  createdAt: string;
  source: string | null;
  tasks: string[];
  planned: number;
  running: boolean;
  /** The ids of the runs that `reproduced` counts. */
  reproducedBy: string[];
  /** The runs by failure signature. */
  groups: RunGroup[];
}

/** Whether a run says something of the agent, and so counts in rates. */
export function isValid({ outcome }: Pick<Run, 'outcome'>): boolean {
  return outcome !== 'invalid' && outcome !== 'interrupted';
}

export function toCampaign(manifest: CampaignManifest, runs: Run[], source: Run | undefined): Campaign {
  const { id, mode, createdAt, tasks } = manifest;
  const valid = runs.filter(isValid);
  const passed = valid.filter(({ outcome }) => outcome === 'passed').length;
  const reproducedBy = source ? valid.filter((run) => reproduces(source, run, mode)).map((run) => run.id) : [];
  return {
    id,
    mode,
    runs,
    valid: valid.length,
    passed,
    reproduced: reproducedBy.length,
    interval: wilson(manifest.source ? reproducedBy.length : passed, valid.length),
    createdAt,
    source: manifest.source,
    tasks,
    planned: manifest.runs.length,
    running: !manifest.ended,
    reproducedBy,
    groups: groupRuns(runs, reproducedBy),
  };
}
