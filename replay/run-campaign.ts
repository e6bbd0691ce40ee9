import { setMaxListeners } from 'node:events';
import os from 'node:os';
import { toCampaign, type Campaign, type CampaignManifest } from '../core/campaign.ts';
import { FORMAT_VERSION, toRun, type Run } from '../core/run.ts';
import { DEFAULT_RUNS, usesHostDisplay } from '../core/task.ts';
import { thisProcess } from '../recorder/process/owner.ts';
import { newId, type Lab } from '../recorder/store/lab.ts';
import type { Plan } from './plan.ts';
import { recordRun, type RunWatcher } from './record-run.ts';

export interface CampaignOptions {
  /** Of each plan. */
  runs: number;
  jobs: number;
  /** Interrupts the runs under way, and starts no more. */
  signal: AbortSignal;
  /** Called at the start, and as each run ends. */
  onProgress?: (campaign: Campaign, ended?: Run) => void;
  /** Called as each run begins. */
  watch?: (run: string) => RunWatcher;
}

/** A run keeps a browser, an encoder and an agent busy, so it gets about two cores. */
export function defaultJobs(): number {
  return Math.min(8, Math.max(2, Math.floor(os.availableParallelism() / 2)));
}

/** What was asked for, or else the usual. The user's own screen takes one run at a time, and one unless told more. */
export function campaignSize(plans: Plan[], asked: { runs?: number; jobs?: number }): { runs: number; jobs: number } {
  const onHost = plans.some(({ task }) => usesHostDisplay(task));
  return { runs: asked.runs ?? (onHost ? 1 : DEFAULT_RUNS), jobs: onHost ? 1 : (asked.jobs ?? defaultJobs()) };
}

/** Runs each plan so many times, several at once. The plans share one mode and one source. */
export async function runCampaign(lab: Lab, plans: [Plan, ...Plan[]], options: CampaignOptions): Promise<Campaign> {
  const { signal, onProgress } = options;
  const [{ mode, source }] = plans;
  const slots = plans.flatMap((plan) =>
    Array.from({ length: options.runs }, (_, index) => ({
      plan,
      id: newId(),
      seed: plan.seed + (plan.seedPinned ? 0 : index),
    })),
  );
  const manifest: CampaignManifest = {
    format: FORMAT_VERSION,
    id: newId(),
    createdAt: new Date().toISOString(),
    mode,
    source: source?.manifest.id ?? null,
    tasks: plans.map(({ task }) => task.id),
    runs: slots.map(({ id }) => id),
    owner: thisProcess(),
    ended: false,
  };
  const sourceRun = source?.manifest.result && toRun(source.manifest, source.manifest.result, null);
  const ended = new Map<string, Run>();
  const soFar = (): Campaign =>
    toCampaign(
      manifest,
      manifest.runs.flatMap((id) => ended.get(id) ?? []),
      sourceRun,
    );
  lab.saveCampaign(manifest);
  onProgress?.(soFar());

  const work = async (): Promise<void> => {
    for (let slot = slots.shift(); slot && !signal.aborted; slot = slots.shift()) {
      const { plan, id, seed } = slot;
      const run = await recordRun(lab, plan, {
        ...options.watch?.(id),
        signal,
        slot: { id, seed, campaign: manifest.id },
      }).catch((error: unknown) => {
        slots.length = 0;
        throw error;
      });
      // Whoever pressed a surface's abort key wants no more runs.
      if (run.outcome === 'interrupted') slots.length = 0;
      ended.set(id, run);
      onProgress?.(soFar(), run);
    }
  };
  setMaxListeners(0, signal);
  // The other runs under way are seen to their end before an error is passed on.
  const workers = await Promise.allSettled(Array.from({ length: Math.min(options.jobs, slots.length) }, work));
  for (const worker of workers) if (worker.status === 'rejected') throw worker.reason;
  manifest.ended = true;
  lab.saveCampaign(manifest);
  return soFar();
}
