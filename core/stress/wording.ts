// A sweep's report in words, for the CLI and the app alike.
import { counted } from '../counted.ts';
import { formatDuration } from '../duration.ts';
import { formatFault } from '../faults.ts';
import { describeBudget } from '../minimize/budget.ts';
import type { NextStep } from '../next-step.ts';
import { describeP, describeTally } from '../rates.ts';
import type { FaultResult, StressReport, StressVerdict } from './report.ts';
import { isHarmful } from './verdict.ts';

export const VERDICT_NAMES: Record<StressVerdict, string> = {
  certain: 'Brings the failure back every time',
  raises: 'Makes the failure likelier',
  breaks: 'Breaks the run',
  unclear: 'Failed, but not clearly more often than without it',
  'needs-live': 'Cannot tell: the recording no longer fitted',
  survived: 'No failure seen',
  'not-applied': 'Never came about',
  invalid: 'No valid run',
  untried: 'Not tried',
};

export function stressHeadline(report: StressReport): string {
  const { ended, baseline, results, sourceFailed, ownFaults = [] } = report;
  if (ended === 'invalid') return `Nothing could be measured. ${baseline.problem ?? ''}`.trim();
  if (ended === 'always-fails' && sourceFailed && ownFaults.length > 0)
    return `Under the run's own ${ownFaults.map(formatFault).join(' and ')} the failure came back in ${describeTally(baseline.reproduced)}, so no other fault was tried.`;
  if (ended === 'always-fails')
    return sourceFailed
      ? `The failure needs no fault: it came back in ${describeTally(baseline.reproduced)} without one.`
      : `With no fault added, ${describeTally(baseline.failed)} failed already, so a fault could show nothing.`;
  const [best] = results;
  const seen = best && (best.confirmed ?? best.tried);
  if (!seen) return 'No fault was tried.';
  if (best.verdict === 'certain' || best.verdict === 'raises')
    return (
      `Under ${formatFault(best.fault)} the failure came back in ${describeTally(seen.reproduced)}, for the same reason. ` +
      `Without it, in ${describeTally(baseline.reproduced)}.`
    );
  const tried = results.filter((result) => result.tried).length;
  const broke = results.filter(({ verdict }) => verdict === 'breaks').length;
  const breaking = `${broke === 0 ? 'None' : broke} of the ${counted(tried, 'fault')} tried clearly broke the run.`;
  return sourceFailed ? `No fault was shown to make this failure likelier. ${breaking}` : breaking;
}

export function describeBaseline({ baseline: { failed, reproduced }, sourceFailed }: StressReport): string {
  const same = sourceFailed && failed.of > 0 ? `, and the failure came back in ${describeTally(reproduced)}` : '';
  return failed.of === 0 ? 'no valid run' : `${describeTally(failed)} failed${same}`;
}

/** The count that a verdict rests on, and what else there is to say of it. */
export function describeResult({ verdict, tried, confirmed, p }: FaultResult): { count: string; detail: string } {
  const seen = confirmed ?? tried;
  if (!seen) return { count: '', detail: '' };
  if (verdict === 'invalid') return { count: '', detail: seen.problem ?? '' };
  if (verdict === 'not-applied') return { count: '', detail: seen.problem ?? 'nothing set it off' };
  if (verdict === 'needs-live') return { count: `${seen.untold} of ${seen.failed.of} untold`, detail: '' };
  const same = verdict === 'certain' || verdict === 'raises';
  const count = `${describeTally(same ? seen.reproduced : seen.failed)} ${same ? 'came back' : 'failed'}`;
  if (verdict === 'survived') return { count, detail: '' };
  const detail = [p !== null && describeP(p), same ? !confirmed && 'not confirmed' : seen.failure?.reason];
  return { count, detail: detail.filter(Boolean).join(', ') };
}

/** What it cost, why it ended, and what it cannot show. */
export function stressNotes({ ended, spent, budget, results, mode }: StressReport): string[] {
  const untried = results.filter(({ verdict }) => verdict === 'untried').length;
  const left = untried > 0 ? `, with ${counted(untried, 'fault')} not tried` : '';
  const has = (verdict: StressVerdict): boolean => results.some((result) => result.verdict === verdict);
  return [
    `It took ${counted(spent.trials, 'trial')} and ${formatDuration(spent.ms)}, of a budget of ${describeBudget(budget)}.`,
    ended === 'budget' && `The budget did not cover the whole sweep${left}.`,
    ended === 'interrupted' && `It was stopped${left}.`,
    mode === 'actions' && 'These runs had no agent, so they show what breaks the recorded inputs.',
    has('needs-live') &&
      'A recording cannot answer what it never held. Replay such a fault live to see whether the agent recovers.',
  ].filter((note) => note !== false);
}

export function stressNextSteps({ results: [best], ended, source, mode, ownFaults }: StressReport): NextStep[] {
  const seen = best && (best.confirmed ?? best.tried);
  const without = {
    why: 'Sweep it without its own faults',
    command: ['stress', source, '--mode', mode, '--no-faults'],
  };
  if (ended === 'always-fails')
    return [{ why: 'Find where it lies', command: ['triage', source] }, ...(ownFaults?.length ? [without] : [])];
  if (!best || !seen?.failure || !isHarmful(best.verdict)) return [];
  return [
    { why: 'Replay it', command: best.command },
    { why: 'See one such run', command: ['show', seen.failure.run] },
  ];
}
