import { z } from 'zod';
import { isFields } from '../../core/json.ts';
import { codebookOf, findCode } from '../../core/labels/codebook.ts';
import { findJson } from '../intent/json.ts';
import { withoutThinking } from '../intent/passages.ts';
import { excerpt } from '../wording.ts';

/** What a model makes of a run. */
export interface Opinion {
  label: string;
  step: number | null;
  reason: string;
}

/** The patterns and the three other labels, without a team's edits. */
export const JUDGE_CODES = codebookOf([]);
const MAX_REASON = 1000;

const replySchema = z.object({
  label: z.string('"label" must be a string'),
  step: z
    .union([z.int(), z.string().regex(/^\d+$/).transform(Number)], '"step" must be a whole number or null')
    .nullish(),
  reason: z.string('"reason" must be a string').trim().min(1, '"reason" is empty'),
});

/** The opinion in a reply, or what is wrong with the reply. `steps`: how many the run has. */
export function readOpinion(reply: string, steps: number): Opinion | string {
  const value = findJson(withoutThinking(reply));
  if (!isFields(value)) return 'it holds no JSON object';
  const { data, error } = replySchema.safeParse(value);
  if (!data) return error.issues.map(({ message }) => message).join(', and ');
  const code = findCode(JUDGE_CODES, data.label);
  if (!code) return `"${excerpt(data.label)}" is not one of the labels`;
  const step = data.step ?? null;
  const range = steps === 0 ? 'the run has no steps' : `the run's steps are 1 to ${steps}`;
  if (step !== null && (step < 1 || step > steps)) return `there is no step ${step}: ${range}`;
  if (step === null && code.phase !== null && steps > 0) return `${code.id} needs a step: ${range}`;
  return { label: code.id, step, reason: excerpt(data.reason, MAX_REASON) };
}
