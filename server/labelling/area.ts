import type { Area, AreaContext } from '../area.ts';
import type { LabellingCalls } from './api.ts';

export function labellingArea(_context: AreaContext): Area<LabellingCalls> {
  return { calls: {} };
}
