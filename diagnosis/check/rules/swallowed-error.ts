import { ACTS } from '../program/apis.ts';
import { does } from '../program/effects.ts';
import { sourcesOf } from '../program/flow.ts';
import { runAfter } from '../program/guards.ts';
import { catchesFaults, finishes, handlersOf, isEmpty, passesOn, throws, triesAgain } from '../program/handlers.ts';
import { wordsOf } from '../program/paths.ts';
import type { Node } from '../syntax/node.ts';
import type { Rule, Warning } from './rule.ts';

export const swallowedError: Rule = {
  id: 'swallowed-error',
  pattern: 'lifecycle-propagation-failure',
  contract: 'The model must learn that an action failed, and that its tab, window or device is gone.',
  missingGuard: 'Let the error through, or return it to the model as an error.',
  example: {
    language: 'python',
    defect: `
def press(page, selector):
    try:
        page.click(selector)
    except Exception as error:
        print(error)
    return "Clicked."`,
    guard: `
def press(page, selector):
    try:
        page.click(selector)
    except Exception as error:
        return f"The click failed: {error}"
    return "Clicked."`,
  },
  find: (program) =>
    handlersOf(program).flatMap(({ handler, covered }): Warning[] => {
      if (!catchesFaults(handler) || throws(handler)) return [];
      const action = covered.all.find((node) => does(node, ACTS, 8) && !does(node, ['model']) && node.is('call'));
      if (!action) return [];
      if (finishes(handler))
        return [
          {
            at: handler,
            message: 'An error while acting becomes "finish", so a lost device ends the run as if the task were done.',
            related: [action],
          },
        ];
      const isHousekeeping =
        action.effect === 'navigate' &&
        (action.args.some((each) => wordsOf(each).includes('about:blank')) || !sourcesOf(action.args).isGiven);
      if (
        isHousekeeping ||
        !does(action, ACTS, 1) ||
        isReported(handler) ||
        triesAgain(handler) ||
        hasFallback(covered, action) ||
        isCleanUp(covered)
      )
        return [];
      return [
        {
          at: handler,
          message: 'An action that fails is at most logged, so the model is told nothing, even if the screen is gone.',
          related: [action],
        },
      ];
    }),
};

function isReported(handler: Node): boolean {
  const helpers = handler.all.filter((node) => node.is('call')).flatMap(({ targets }) => targets);
  const answers = handler.all.some(
    (node) => node.is('return') && (node.child(0).is('constant', 'false') || !isEmpty(node.child(0))),
  );
  const stops = handler.all.some((node) => node.is('break') || (node.is('assign') && node.child(1).is('constant')));
  return answers || stops || passesOn(handler) || helpers.some(({ node }) => throws(node));
}

/** It returns if it works, and something else is tried if not. */
function hasFallback(covered: Node, action: Node): boolean {
  const later = runAfter(covered.parent as Node);
  const returns = covered.all.some((node) => node.is('return') && node.at > action.at);
  return (
    returns &&
    (later.some((node) => does(node, ACTS, 2) || node.is('throw') || (node.is('return') && node.children.length > 0)) ||
      covered.above.some((each) => each.is('loop')))
  );
}

function isCleanUp(covered: Node): boolean {
  const isFinally = (node: Node): boolean =>
    node.is('block') && node.parent?.is('try') === true && node.parent.child(0) !== node;
  return covered.above.some((each) => each.is('catch') || isFinally(each));
}
