import { z } from 'zod';
import { blobIdSchema } from './model.ts';

export const BUNDLE_KIND = 'failure-lab-bundle';
export const BUNDLE_VERSION = 1;

/** The files at the top of a bundle. Beside them are `runs/`, `campaigns/`, `tasks/` and `blobs/`. */
export const BUNDLE_FILES = {
  index: 'bundle.json',
  checksums: 'SHA256SUMS',
  labels: 'labels.jsonl',
  readme: 'README.md',
} as const;

const idSchema = z.string().regex(/^\w[\w-]{0,79}$/, 'this is not an id');

export const bundleIndexSchema = z.object({
  kind: z.literal(BUNDLE_KIND),
  format: z.literal(BUNDLE_VERSION),
  createdAt: z.iso.datetime(),
  /** Of the lab that wrote it. Each run has its own. */
  versions: z.record(z.string(), z.string()),
  /** The run that it is about comes first. */
  runs: z.array(idSchema).min(1),
  campaigns: z.array(idSchema),
  /** For readers without a lab, which works them out from the runs. */
  rates: z.array(
    z.object({
      campaign: z.string(),
      mode: z.string(),
      valid: z.number(),
      passed: z.number(),
      reproduced: z.number(),
      interval: z.tuple([z.number(), z.number()]),
    }),
  ),
  /** What was left out to make it fit. */
  dropped: z.array(z.string()),
  /** Under `tasks/`. Not every zip program keeps an empty folder, or the mark of a program. */
  folders: z.array(z.string()),
  executables: z.array(z.string()),
  /** Long texts, as the blobs that they are made of: a prompt that repeats its history is stored once. */
  joined: z.record(blobIdSchema, z.array(blobIdSchema)),
});
export type BundleIndex = z.infer<typeof bundleIndexSchema>;
