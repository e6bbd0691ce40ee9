import { z } from 'zod';
import { blobIdSchema } from './model.ts';

/** `recorded`: a browser's requests are answered from the source run, and none is sent. */
export const networkModeSchema = z.enum(['live', 'recorded']);
export type NetworkMode = z.infer<typeof networkModeSchema>;

/** One request and its answer, less credentials. Each hop of a redirect is one. The request's headers are not kept. */
export const exchangeShape = {
  method: z.string(),
  url: z.string(),
  /** As DevTools names it: `Document`, `Script`, `Fetch`, … */
  kind: z.string(),
  /** The request's body. */
  sent: blobIdSchema.optional(),
  /** Absent where no answer came. */
  status: z.number().optional(),
  statusText: z.string().optional(),
  /** The answer's, with lower-case names. */
  headers: z.array(z.tuple([z.string(), z.string()])).optional(),
  /** Less any content encoding. Absent where it was empty, or is `omitted`. */
  body: blobIdSchema.optional(),
  /** Why the body was not kept. */
  omitted: z.string().optional(),
  /** The browser's own, such as `net::ERR_CONNECTION_RESET`. With neither this nor a status, the page never heard. */
  error: z.string().optional(),
  /** From the request to the end of its answer. */
  durationMs: z.number(),
};
