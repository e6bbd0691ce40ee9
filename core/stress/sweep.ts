import type { Fault } from '../faults.ts';
import type { Budget } from '../minimize/budget.ts';
import { STRESS_VERDICTS, type FaultResult, type Measurement, type StressReport } from './report.ts';
import { isAll, judgeFault, worthConfirming } from './verdict.ts';

export interface Sweep {
  candidates: readonly Fault[];
  sourceFailed: boolean;
  /** For the baseline, and for each confirmation. */
  runs: number;
  /** For each fault, at first. */
  tries: number;
  budget: Budget;
  /** Makes so many runs. Without a fault they are the baseline. */
  measure(runs: number, fault?: Fault, confirming?: boolean): Promise<Measurement>;
  spent(): StressReport['spent'];
  /** Why the runs under way were cut short, if they were. */
  stopped(): 'budget' | 'interrupted' | undefined;
}

export type Swept = Pick<StressReport, 'ended' | 'baseline'> & { results: Omit<FaultResult, 'command'>[] };

/**
 * Measures the run without a fault, and tries each fault a few times. One that brought the failure back in every try
 * may have been lucky among so many, so it is measured again with runs that had no part in choosing it.
 */
export async function sweepFaults(sweep: Sweep): Promise<Swept> {
  const { runs, tries, budget } = sweep;
  const baseline = await sweep.measure(runs);
  const results = sweep.candidates.map((fault): Swept['results'][number] => {
    return { fault, verdict: 'untried', tried: null, confirmed: null, p: null };
  });
  let ended = sweep.stopped() ?? whyNotSwept(baseline, sweep.sourceFailed);
  const affords = (more: number): boolean => {
    const { trials, ms } = sweep.spent();
    const likelyMs = ms + (ms / Math.max(1, trials)) * more;
    const fits = trials + more <= (budget.trials ?? Infinity) && likelyMs <= (budget.ms ?? Infinity);
    ended = sweep.stopped() ?? (fits ? ended : 'budget');
    return fits && !sweep.stopped();
  };

  for (const result of ended ? [] : results) {
    if (!affords(tries)) break;
    const { fault } = result;
    const tried = await sweep.measure(tries, fault);
    if (sweep.stopped()) break;
    result.tried = tried;
    const settled = results.some((other) => other.verdict === 'certain' && other.fault.kind === fault.kind);
    if (!settled && worthConfirming(baseline, tried, runs) && affords(runs)) {
      const confirmed = await sweep.measure(runs, fault, true);
      if (!sweep.stopped()) result.confirmed = confirmed;
    }
    Object.assign(result, judgeFault(baseline, result));
  }
  results.sort((a, b) => STRESS_VERDICTS.indexOf(a.verdict) - STRESS_VERDICTS.indexOf(b.verdict));
  return { ended: sweep.stopped() ?? ended ?? 'swept', baseline, results };
}

function whyNotSwept({ failed, reproduced, untold }: Measurement, sourceFailed: boolean): Swept['ended'] | undefined {
  if (untold === failed.of) return 'invalid';
  return isAll(sourceFailed ? reproduced : failed) ? 'always-fails' : undefined;
}
