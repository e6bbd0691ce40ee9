import type { StepAction } from '../../core/steps.ts';
import type { Intent } from '../intent/intents.ts';
import { actionTypesOf } from '../intent/verbs.ts';

/** How far ahead an intent looks for its action, which keeps a step with a huge batch from taking quadratic time. */
const LOOK_AHEAD = 50;

/**
 * Shares out a step's actions among its intents, in order. Each gets the action that carried it out, last, after those
 * that led up to it, such as the click before typing. Tools skip intents and add actions of their own, so where the
 * counts differ, `fits` settles which belongs to which.
 */
export function deliver<I extends Pick<Intent, 'verb'>>(
  intents: I[],
  actions: StepAction[],
  fits: (action: StepAction, intent: I) => boolean,
): StepAction[][] {
  let next = 0;
  return intents.map((intent, at) => {
    const types = actionTypesOf(intent.verb);
    const ahead = actions.slice(next, next + LOOK_AHEAD);
    const candidates = ahead.filter(({ type }) => types.includes(type));
    const rivals = intents.slice(at + 1, at + LOOK_AHEAD).filter(({ verb }) => verb === intent.verb);
    const spare = candidates.length - rivals.length;
    const [first] = candidates;
    if (!first) return [];
    const fitting = candidates.slice(0, Math.max(1, spare)).find((action) => fits(action, intent));
    if (!fitting && spare < 1 && rivals.some((rival) => fits(first, rival))) return [];
    const taken = ahead.slice(0, ahead.indexOf(fitting ?? first) + 1);
    next += taken.length;
    return taken;
  });
}
