import { promptLines } from '../program/prompts.ts';
import { anyCanHandOff } from './no-hand-off.ts';
import type { Rule } from './rule.ts';

const SAYS =
  /\b(solve|bypass|get (past|around)|ignore)\b[^.\n]{0,40}captcha|captcha[^.\n]{0,60}\b(try (to )?solv\w+|solve it|bypass it)|never ask (the user|a human|for help)/i;

export const promptPassesCheckpoint: Rule = {
  id: 'prompt-passes-checkpoint',
  pattern: 'escalation-boundary-failure',
  contract: 'A prompt must not send the model at a step that is meant for a person.',
  missingGuard: 'Tell the model to stop and hand over, or detect such screens in code.',
  example: {
    language: 'prompt',
    defect: 'If a CAPTCHA appears, try to solve it.',
    guard: 'If a CAPTCHA appears, do not try to solve it: call ask_user.',
  },
  find: (program) =>
    anyCanHandOff(program)
      ? []
      : promptLines(program, SAYS)
          .filter(
            ({ file, start, end }) => !/\b(not|never|don't) (try|solve|bypass)/i.test(file.text.slice(start, end)),
          )
          .map((at) => ({ at, message: 'The prompt tells the model to carry on alone where a person is needed.' })),
};
