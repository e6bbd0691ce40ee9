import type { PatternId } from '../../core/taxonomy.ts';
import { falseAlarms, mislabelled, type Score } from './score.ts';

export const LEAST_ACCURACY = 0.9;
export const MOST_FALSE_ALARMS = 0.02;

export interface Accuracy {
  /** The runs in which a defect struck: each case's pattern against the primary label, null where there is none. */
  pairs: { expected: PatternId; primary: PatternId | null }[];
  right: number;
  /** The twins' sound runs, and the races' runs in which nothing struck. */
  sound: number;
  withFindings: number;
  /** Both figures are within bounds, and neither rests on no runs at all. */
  met: boolean;
}

export function accuracyOf(scores: Score[]): Accuracy {
  const pairs = scores.flatMap(({ variant, struck }) =>
    variant.twin ? [] : struck.map(({ primary }) => ({ expected: variant.case.pattern, primary })),
  );
  const right = pairs.length - scores.flatMap(mislabelled).length;
  const sound = scores.flatMap((score) => score.sound).length;
  const withFindings = scores.flatMap(falseAlarms).length;
  const met = right / pairs.length >= LEAST_ACCURACY && withFindings / sound <= MOST_FALSE_ALARMS;
  return { pairs, right, sound, withFindings, met };
}
