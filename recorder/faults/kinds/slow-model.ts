import { setTimeout as sleep } from 'node:timers/promises';
import { parseDuration } from '../../../core/duration.ts';
import type { ModelInjector } from '../injector.ts';

/** The call is held before it is passed on, so one that the agent gives up on costs nothing, and uses no recorded reply. */
export const slowModel: ModelInjector = {
  answer: (_call, delay, signal) => sleep(parseDuration(delay), undefined, { signal }).catch(() => undefined),
};
