import { z } from 'zod';
import type { Tally } from './statistics.ts';

export const tallySchema = z.object({ count: z.number(), of: z.number() }) satisfies z.ZodType<Tally>;
