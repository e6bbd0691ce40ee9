import { z } from 'zod';
import { DURATION_HINT, parseDuration } from './duration.ts';
import { checkSchema, textSchema } from './oracle.ts';

export const DEFAULT_TIMEOUT_MS = 180_000;
export const DEFAULT_RUNS = 20;

const durationSchema = z
  .union([z.string(), z.number()], { error: DURATION_HINT })
  .refine((written) => parseDuration(written) !== undefined, DURATION_HINT);

const side = z.number().int().min(200).max(4096);

export const webStartSchema = z
  .strictObject({
    serve: textSchema.optional(),
    /** The page to open within `serve`. `{seed}` is replaced here, in `url` and in `script`. */
    page: textSchema.optional(),
    url: z
      .string()
      .regex(/^(https?|file):\/\/\S/i, 'expected an address that starts with http://, https:// or file://')
      .optional(),
    /** Run in the start page once it has loaded, before the agent starts. */
    script: textSchema.optional(),
    /** An expression that gives this run's instruction, for pages that make up their own. */
    instructionFrom: textSchema.optional(),
    viewport: z.strictObject({ width: side, height: side }).optional(),
  })
  .refine((start) => (start.serve === undefined) !== (start.url === undefined), 'give either serve or url')
  .refine((start) => start.page === undefined || start.serve !== undefined, 'page goes with serve');
export type WebStart = z.infer<typeof webStartSchema>;

const commonShape = {
  id: textSchema.pipe(z.string().trim().min(1, 'must not be empty')),
  description: textSchema.optional(),
  instruction: textSchema.pipe(z.string().trim().min(1, 'must not be empty')),
  timeout: durationSchema.optional(),
  /** How long the screen must stand still before the oracle looks. */
  settle: durationSchema.optional(),
  maxSteps: z.number().int().positive().optional(),
  /** Pins every run to one seed. Without it each run of a campaign gets its own. */
  seed: z.number().int().nonnegative().optional(),
  oracle: z.array(checkSchema).default([]),
};

/** A task as written, with its id filled in. Its paths are relative to its file. */
export const taskSchema = z.discriminatedUnion('surface', [
  z.strictObject({ surface: z.literal('web'), ...commonShape, start: webStartSchema }),
]);
export type Task = z.infer<typeof taskSchema>;
