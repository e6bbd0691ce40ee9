import { ACTS } from '../program/apis.ts';
import { does } from '../program/effects.ts';
import { isInCatch } from '../program/guards.ts';
import { isDiscarded } from '../program/handlers.ts';
import type { Scope } from '../program/scope.ts';
import type { Node } from '../syntax/node.ts';
import { code, type Rule } from './rule.ts';

export const ignoredFailure: Rule = {
  id: 'ignored-failure',
  pattern: 'progress-check-failure',
  contract: 'An action that says it failed must not count as progress.',
  missingGuard: 'Test the result, and report the failure to the model.',
  example: {
    language: 'python',
    defect: `
def scroll(page, pixels):
    try:
        page.mouse.wheel(0, pixels)
        return True
    except Exception:
        return False

def tool(page, pixels):
    scroll(page, pixels)
    return "Scrolled."`,
    guard: `
def scroll(page, pixels):
    try:
        page.mouse.wheel(0, pixels)
        return True
    except Exception:
        return False

def tool(page, pixels):
    return "Scrolled." if scroll(page, pixels) else "The page would not scroll."`,
  },
  find: (program) =>
    program
      .every('call')
      .filter(
        (call) =>
          isDiscarded(call) && call.targets.length > 0 && does(call, ACTS, 1) && call.targets.every(answersFalse),
      )
      .map((at) => ({ at, message: `${code(at.child(0))} returns false when it fails, and that is thrown away.` })),
};

function answersFalse({ returns }: Scope): boolean {
  return returns.some((each: Node) => each.child(0).is('constant', 'false') && isInCatch(each));
}
