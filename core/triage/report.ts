import { z } from 'zod';
import { nextStepSchema } from '../next-step.ts';
import { modeSchema, type Mode } from '../run.ts';

export const causeSchema = z.enum(['app', 'tool-layer', 'model']);
export type Cause = z.infer<typeof causeSchema>;

export const CAUSE_NAMES: Record<Cause, string> = {
  app: 'the app',
  'tool-layer': 'the tool layer',
  model: 'the model',
};

/** What is the same as in the recording, and so cannot be why a replay ends otherwise. */
export const HELD_STILL: Record<Mode, string> = {
  actions: 'the same inputs',
  cassette: 'the same replies',
  live: 'the same task',
};

export const modeResultSchema = z.object({
  mode: modeSchema,
  /** Null where the mode was not run, and `skipped` says why. */
  campaign: z.string().nullable(),
  skipped: z.string().optional(),
  valid: z.number(),
  reproduced: z.number(),
  passed: z.number(),
  /** Of those that passed, the ones whose actions and targets were the source's. */
  passedAlike: z.number(),
  /** Wilson 95% of reproduced / valid. */
  interval: z.tuple([z.number(), z.number()]),
});
export type ModeResult = z.infer<typeof modeResultSchema>;

export const verdictSchema = z.object({
  /** Null where the evidence does not tell the `suspects` apart. */
  cause: causeSchema.nullable(),
  /** `strong`: a significant difference singles it out. `likely`: it fits best. `weak`: there is a hint, and no more. */
  confidence: z.enum(['strong', 'likely', 'weak']).nullable(),
  /** Those that the evidence leaves, the cause first. */
  suspects: z.array(causeSchema),
  /** What speaks for it, a sentence or two to each entry. */
  reasons: z.array(z.string()),
  /** What this evidence cannot show. */
  doubts: z.array(z.string()),
  next: nextStepSchema,
});
export type Verdict = z.infer<typeof verdictSchema>;

export const triageReportSchema = z.object({
  investigation: z.string(),
  source: z.string(),
  ...verdictSchema.shape,
  /** Always `actions`, `cassette` and `live`, in that order. */
  modes: z.array(modeResultSchema),
  seed: z.number(),
  /** It was stopped, and rests on the runs that had ended. */
  interrupted: z.boolean(),
});
export type TriageReport = z.infer<typeof triageReportSchema>;

/** Such as `Likely the tool layer`, or `Undecided: the app or the model`. */
export function triageHeadline({ cause, confidence, suspects }: Verdict): string {
  if (cause === null || confidence === null)
    return `Undecided: ${new Intl.ListFormat('en-GB', { type: 'disjunction' }).format(suspects.map((each) => CAUSE_NAMES[each]))}`;
  return `${{ strong: 'Strong evidence for', likely: 'Likely', weak: 'Weak evidence for' }[confidence]} ${CAUSE_NAMES[cause]}`;
}
