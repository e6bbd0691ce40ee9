import type { Recording } from '../../core/recording.ts';
import type { ActionSummary } from '../../core/run.ts';
import type { Step } from '../../core/steps.ts';
import { align } from '../align/align.ts';
import { wantsInput } from '../align/questions.ts';
import { addressAsked, chordAsked, optionAsked, textAsked } from '../intent/payload.ts';

/** The gestures that a log asks for, less those that it says failed. What they hit is not known, so they have no target. */
export function askedActions(recording: Recording, steps: Step[]): ActionSummary[] {
  return align(recording, steps)
    .steps.flatMap(({ attempts }) => attempts)
    .filter((attempt) => wantsInput(attempt) && !attempt.told?.isError)
    .map((attempt) => {
      const { verb } = attempt;
      const chord = verb === 'key' ? chordAsked(attempt) : undefined;
      const read = { type: textAsked, select: optionAsked, navigate: addressAsked }[verb as string];
      const text = chord ? [...chord.modifiers, chord.key].join('+') : read?.(attempt);
      return { type: verb, ...(text !== undefined && { text }) };
    });
}
