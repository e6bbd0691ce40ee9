import { z } from 'zod';
import type { Area, AreaContext } from '../area.ts';
import type { WorkCalls } from './api.ts';

export function workArea(_context: AreaContext): Area<WorkCalls> {
  return { calls: { workingFolder: { input: z.undefined(), run: () => process.cwd() } } };
}
