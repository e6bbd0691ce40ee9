import { doesWithin } from '../program/effects.ts';
import { isGuardedAfter } from '../program/guards.ts';
import { handlersOf, passesOn, triesAgain } from '../program/handlers.ts';
import type { Node } from '../syntax/node.ts';
import type { Rule } from './rule.ts';

export const swallowedTimeout: Rule = {
  id: 'swallowed-timeout',
  pattern: 'temporal-feedback-mismatch',
  contract: 'A page that has not loaded must not be reported as loaded.',
  missingGuard: 'Tell the model that the page is still loading.',
  example: {
    language: 'python',
    defect: `
def visit(page, url):
    try:
        page.goto(url)
    except TimeoutError:
        pass
    return "Opened."`,
    guard: `
def visit(page, url):
    try:
        page.goto(url)
    except TimeoutError:
        return "Error: the page is still loading."
    return "Opened."`,
  },
  find: (program) =>
    handlersOf(program).flatMap(({ handler, covered }) => {
      const onTimeout = /timeout/i.test(handler.name)
        ? handler
        : handler.all.find((each) => each.is('if') && /timeout/i.test(each.child(0).source))?.child(1);
      if (!onTimeout || !doesWithin(covered, ['navigate'], 1) || isTold(onTimeout)) return [];
      if (
        isGuardedAfter(
          covered,
          (node) =>
            node.effect === 'settle' ||
            node.targets.some(({ reaches }) => reaches.has('settle') && !reaches.has('navigate')),
        )
      )
        return [];
      return {
        at: handler,
        message:
          'A navigation that timed out is reported as done, so the model reasons from a page that is half there.',
      };
    }),
};

function isTold(block: Node): boolean {
  const helpers = block.all.flatMap(({ targets }) => targets.map(({ node }) => node));
  return (
    [block, ...helpers].some((each) =>
      each.all.some((node) => node.is('throw') || (node.is('return') && node.children.length > 0)),
    ) ||
    passesOn(block) ||
    triesAgain(block)
  );
}
