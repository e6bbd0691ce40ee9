import { promptLines } from '../program/prompts.ts';
import { anyChecksProgress } from './no-progress-check.ts';
import type { Rule } from './rule.ts';

const SAYS =
  /\b(keep (re)?trying|retry|repeat (it|the (same )?action)|try again) (until|as many times|indefinitely|for ?ever)|never give up/i;

export const promptNeverStops: Rule = {
  id: 'prompt-never-stops',
  pattern: 'progress-check-failure',
  contract: 'A prompt must leave the model a way out of an action that does not work.',
  missingGuard: 'Give a number of tries and another course, or detect repeats in code.',
  example: {
    language: 'prompt',
    defect: 'If a click has no effect, keep trying until it works.',
    guard: 'If a click has no effect twice, try another way or report that you are stuck.',
  },
  find(program) {
    const lines = promptLines(program, SAYS);
    return lines.length === 0 || anyChecksProgress(program)
      ? []
      : lines.map((at) => ({
          at,
          message: 'The prompt tells the model to repeat without limit, and no code notices a repeat.',
        }));
  },
};
