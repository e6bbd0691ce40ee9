import { fisherExact, SIGNIFICANCE, type Tally } from '../statistics.ts';
import type { FaultResult, Measurement, StressReport, StressVerdict } from './report.ts';

type Judged = Pick<FaultResult, 'verdict' | 'p'>;

export function isAll({ count, of }: Tally): boolean {
  return of > 0 && count === of;
}

/** What a fault's runs show, beside the runs without it. */
export function judgeFault(
  baseline: Measurement,
  { tried, confirmed }: Pick<FaultResult, 'tried' | 'confirmed'>,
): Judged {
  const seen = confirmed ?? tried;
  if (!seen) return { verdict: 'untried', p: null };
  if (seen.failed.of === 0) return { verdict: 'invalid', p: null };
  if (seen.struck === 0) return { verdict: 'not-applied', p: null };
  const same = fisherExact(seen.reproduced, baseline.reproduced, 'greater');
  if (same < SIGNIFICANCE) return { verdict: confirmed && isAll(seen.reproduced) ? 'certain' : 'raises', p: same };
  const p = fisherExact(seen.failed, baseline.failed, 'greater');
  if (p < SIGNIFICANCE) return { verdict: 'breaks', p };
  return { verdict: seen.failed.count > 0 ? 'unclear' : seen.untold > 0 ? 'needs-live' : 'survived', p };
}

/** Whether `runs` more runs could show that the fault makes the failure certain. */
export function worthConfirming(baseline: Measurement, tried: Measurement, runs: number): boolean {
  const atBest = fisherExact({ count: runs, of: runs }, baseline.reproduced, 'greater');
  return tried.struck > 0 && isAll(tried.reproduced) && atBest < SIGNIFICANCE;
}

export function isHarmful(verdict: StressVerdict): boolean {
  return verdict === 'certain' || verdict === 'raises' || verdict === 'breaks';
}

/** For `--check`. It passes only where every fault that came about was tried, and no run failed under one. */
export function checkStress({ ended, results }: StressReport): 'pass' | 'fail' | 'unknown' {
  const verdicts = results.map(({ verdict }) => verdict).filter((verdict) => verdict !== 'not-applied');
  if (ended === 'always-fails' || verdicts.some(isHarmful)) return 'fail';
  return verdicts.length > 0 && verdicts.every((verdict) => verdict === 'survived') ? 'pass' : 'unknown';
}
