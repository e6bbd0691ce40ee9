import type { Area, AreaContext } from '../area.ts';
import type { ViewingCalls } from './api.ts';

export function viewingArea(_context: AreaContext): Area<ViewingCalls> {
  return { calls: {} };
}
