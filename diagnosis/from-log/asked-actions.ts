import type { Recording } from '../../core/recording.ts';
import type { ActionSummary } from '../../core/run.ts';
import type { Step } from '../../core/steps.ts';
import { align } from '../align/align.ts';
import { wantsInput } from '../align/questions.ts';
import type { Intent } from '../intent/intents.ts';
import { valuesOf } from '../intent/json.ts';
import { addressAsked, optionAsked, textAsked } from '../intent/payload.ts';

/** The gestures that a log asks for, less those that it says failed. What they hit is not known, so they have no target. */
export function askedActions(recording: Recording, steps: Step[]): ActionSummary[] {
  return align(recording, steps)
    .steps.flatMap(({ attempts }) => attempts)
    .filter((attempt) => wantsInput(attempt) && !attempt.broken && !attempt.told?.isError)
    .map((attempt) => {
      const { verb } = attempt;
      const read = { type: textAsked, select: optionAsked, navigate: addressAsked, key: keyAsked }[verb as string];
      const text = read?.(attempt);
      return { type: verb, ...(text !== undefined && { text }) };
    });
}

/** As the log spells it. */
function keyAsked({ args }: Intent): string | undefined {
  const names = [valuesOf(args, ['modifiers'])[0], valuesOf(args, ['key', 'arguments'])[0]].flat();
  return names.filter((name) => typeof name === 'string').join('+') || undefined;
}
