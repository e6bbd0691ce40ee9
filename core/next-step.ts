import { z } from 'zod';

/** What a report advises. */
export const nextStepSchema = z.object({
  why: z.string(),
  /** The words after `faillab`. */
  command: z.array(z.string()),
});
export type NextStep = z.infer<typeof nextStepSchema>;
