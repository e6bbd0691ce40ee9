import type { AlignedStep, Alignment } from '../align/align.ts';
import { wantsInput } from '../align/questions.ts';
import type { Detector, Slip } from '../detectors/detector.ts';
import { excerpt, stable } from '../wording.ts';

/** The same calls, round and round, in a run that did not come good. */
export const repeatedCalls: Detector = {
  pattern: 'progress-check-failure',
  detect(run) {
    const endedBadly = run.passed === false || run.exit?.stoppedBy !== undefined || run.claim?.kind === 'failure';
    if (run.succeeded || !endedBadly) return [];
    const steps = run.steps.filter(({ attempts }) => attempts.some(wantsInput));
    const moves = steps.map(({ attempts }) => JSON.stringify(attempts.map(({ name, args }) => [name, args])));
    for (let period = 1; period <= LONGEST_ROUND; period++) {
      let from = 0;
      for (let at = period; at <= moves.length; at++) {
        if (at < moves.length && moves[at] === moves[at - period]) continue;
        const slip = judge(steps.slice(from, at), period, at === moves.length, run);
        if (slip) return [slip];
        from = at - period + 1;
      }
    }
    return [];
  },
};

const LONGEST_ROUND = 3;
const ROUNDS = 3;
/** Where the log does not show that the screen stayed as it was, the agent may have been paging through something. */
const ROUNDS_IF_UNSURE = 6;

function judge(steps: AlignedStep[], period: number, toTheEnd: boolean, run: Alignment): Slip | undefined {
  const [first, last] = [steps[0], steps.at(-1)];
  const rounds = Math.floor(steps.length / period);
  if (!first || !last || rounds < ROUNDS) return undefined;
  // The first round may rightly change the screen, if only by a focus ring.
  const views = steps.slice(period).map(viewOf);
  const still = views.every((view, at) => view !== undefined && view === (views[at - period] ?? view));
  const pages = steps.some(({ attempts }) => attempts.some(({ verb }) => verb === 'scroll' || verb === 'key'));
  if (!still && (rounds < ROUNDS_IF_UNSURE || pages || !toTheEnd)) return undefined;
  const names = [...new Set(steps.slice(0, period).flatMap(({ attempts }) => attempts.map(({ name }) => name)))];
  const result = still
    ? 'it was shown the same screens each time'
    : `it did nothing else until the run ${run.exit?.stoppedBy ? 'was stopped' : 'ended'}`;
  return {
    step: first.number,
    rank: last.number + 1.5,
    knockOn: true,
    message: `The agent made the same ${period > 1 ? 'round of calls' : 'call'} ${rounds} times, up to step ${last.number} (${excerpt(names.join(', then '))}); ${result}, and nothing stopped the repetition.`,
    evidence: steps.flatMap(({ attempts }) => attempts[0]?.event ?? []),
    confidence: still ? 0.8 : 0.55,
    target: stable(names.toSorted().join(', ')),
    handled: false,
  };
}

/** Equal for equal screens. Undefined where the log does not show the screen. */
function viewOf({ seen, before }: AlignedStep): string | undefined {
  return (seen.newPicture ? seen.picture?.blob : undefined) ?? before?.id.toString();
}
