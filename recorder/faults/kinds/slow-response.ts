import { parseDuration } from '../../../core/duration.ts';
import type { RequestInjector } from '../injector.ts';

/** The request is held on its way out, so the server too hears of it late. */
export const slowResponse: RequestInjector = {
  rule: (_request, delay) => ({ delayMs: parseDuration(delay) }),
};
