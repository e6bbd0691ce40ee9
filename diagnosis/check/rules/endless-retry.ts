import { doesWithin } from '../program/effects.ts';
import { wrappersOf } from '../program/guards.ts';
import { handlersOf, throws } from '../program/handlers.ts';
import type { Node } from '../syntax/node.ts';
import type { Rule } from './rule.ts';

export const endlessRetry: Rule = {
  id: 'endless-retry',
  pattern: 'progress-check-failure',
  contract: 'A step that keeps failing must be given up.',
  missingGuard: 'Count the tries, and stop with the last error.',
  example: {
    language: 'python',
    defect: `
def ask(client, prompt):
    try:
        return client.chat.completions.create(messages=prompt)
    except Exception:
        return ask(client, prompt)`,
    guard: `
def ask(client, prompt, tries=3):
    try:
        return client.chat.completions.create(messages=prompt)
    except Exception:
        if tries == 0:
            raise
        return ask(client, prompt, tries - 1)`,
  },
  find: (program) =>
    handlersOf(program).flatMap(({ handler, covered }) => {
      const { scope } = covered;
      const again = handler.all.find((node) => node.is('call') && node.targets.includes(scope));
      const loop = covered.above.find((each) => each.is('loop'));
      const spins =
        loop?.child(0).is('constant', 'true') &&
        covered.child(-1).is('return') &&
        !handler.all.some((each) => each.is('break') || each.is('return'));
      if ((!again && !spins) || throws(handler) || !doesWithin(covered, ['model'], 3)) return [];
      const helpers = [...handler.all.flatMap(({ targets }) => targets), ...wrappersOf(handler)].filter(
        (each) => each !== scope,
      );
      if ([scope, ...helpers].some(({ node }) => node.all.some(isLimit))) return [];
      return {
        at: again ?? handler,
        message: 'Any error starts the call again, with no limit: a wrong key or an overlong prompt fails for ever.',
      };
    }),
};

function isLimit(node: Node): boolean {
  return (
    node.is('op', '<', '<=', '>', '>=') ||
    (node.is('op', '-', '+') && node.child(1).is('number', '1')) ||
    (node.is('assign', '+=') && node.child(1).is('number', '1'))
  );
}
