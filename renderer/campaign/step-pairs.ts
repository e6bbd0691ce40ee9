import { describeAction } from '../../core/actions.ts';
import type { Step } from '../../core/steps.ts';
import { askedIn } from '../run/describe-event.ts';

/** The steps of one number in two runs. */
export interface StepPair {
  number: number;
  steps: [Step | undefined, Step | undefined];
  /** The first of these that differs, in words. */
  differs?: 'one run has ended' | 'the replies differ' | 'the inputs differ';
}

/** What reached the screen, and where. Ports change from run to run, so an address counts without its origin. */
export function doneIn({ actions }: Step): string {
  return actions
    .map((action) => describeAction(action).replace(/\bhttps?:\/\/(127\.0\.0\.1|localhost):\d+/g, ''))
    .join(', ');
}

export function pairSteps(a: readonly Step[], b: readonly Step[]): StepPair[] {
  return Array.from({ length: Math.max(a.length, b.length) }, (_, index) => ({
    number: index + 1,
    steps: [a[index], b[index]],
    differs: differenceOf(a[index], b[index]),
  }));
}

function differenceOf(a: Step | undefined, b: Step | undefined): StepPair['differs'] {
  if (!a || !b) return 'one run has ended';
  const [askedA, askedB] = [askedIn(a), askedIn(b)];
  if (askedA !== undefined && askedB !== undefined && askedA !== askedB) return 'the replies differ';
  return doneIn(a) === doneIn(b) ? undefined : 'the inputs differ';
}
