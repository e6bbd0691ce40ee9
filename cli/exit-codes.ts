import type { Run } from '../core/run.ts';

export const EXIT = { done: 0, foundFailure: 1, badInput: 2, nothingRan: 125, interrupted: 130 } as const;

/** `reproducedBy`: the ids of the runs that ended as their source did. */
export function exitCodeOf(
  runs: Run[],
  options: { check?: boolean; interrupted: boolean; reproducedBy?: string[] },
): number {
  if (options.interrupted) return EXIT.interrupted;
  const valid = runs.filter(({ outcome }) => outcome !== 'invalid');
  if (valid.length === 0) return EXIT.nothingRan;
  if (!options.check || valid.every(({ outcome }) => outcome === 'passed')) return EXIT.done;
  // With no oracle, or once its cassette has run out, a run shows neither a failure nor a fix.
  const telling = ({ id, outcome, divergences }: Run): boolean =>
    outcome !== 'passed' &&
    outcome !== 'unjudged' &&
    (options.reproducedBy?.includes(id) === true || !divergences.some(({ what }) => what === 'exhausted'));
  return valid.some(telling) ? EXIT.foundFailure : EXIT.nothingRan;
}
