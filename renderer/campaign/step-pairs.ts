import { describeAction } from '../../core/actions.ts';
import type { Alignment, PartingKind } from '../../core/parting.ts';
import type { Step } from '../../core/steps.ts';

/** A row of an alignment, with its steps. */
export interface PairedSteps {
  number: number;
  steps: [Step | undefined, Step | undefined];
  differs: PartingKind | null;
}

/** What reached the screen, and where. Ports change from run to run, so an address counts without its origin. */
export function doneIn({ actions }: Step): string {
  return actions
    .map((action) => describeAction(action).replace(/\bhttps?:\/\/(127\.0\.0\.1|localhost):\d+/g, ''))
    .join(', ');
}

export function pairSteps({ pairs, partings }: Alignment, a: readonly Step[], b: readonly Step[]): PairedSteps[] {
  return pairs.map(({ steps: [first, second], differs }, index) => ({
    number: index + 1,
    steps: [a[(first ?? 0) - 1], b[(second ?? 0) - 1]],
    // A pause is known to have mattered only from what came after it.
    differs: partings.find(({ step }) => step === index + 1)?.kind ?? differs,
  }));
}
