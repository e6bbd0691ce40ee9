import { sourcesOf } from '../program/flow.ts';
import { choiceIn } from '../program/guards.ts';
import { numberOf } from '../program/paths.ts';
import type { Node } from '../syntax/node.ts';
import type { Rule } from './rule.ts';

export const fixedAmount: Rule = {
  id: 'fixed-amount',
  pattern: 'parameter-semantics-error',
  contract: 'A scroll must go as far as the model asks.',
  missingGuard: 'Take the distance from the call, or tell the model how far each scroll goes.',
  example: {
    language: 'python',
    defect: `
def scroll(page, action):
    if action["direction"] == "down":
        page.mouse.wheel(0, 500)`,
    guard: `
def scroll(page, action):
    if action["direction"] == "down":
        page.mouse.wheel(0, action["pixels"])`,
  },
  find: (program) =>
    program.sites('scroll').flatMap((site) => {
      const values = site.args.flatMap((each) => (each.is('record') ? each.children : each));
      const amounts = values.map((each) => distanceOf(each));
      const distance = Math.max(0, ...amounts.map((each) => Math.abs(each ?? 0)));
      if (amounts.includes(undefined) || distance < 2 || !isAskedFor(site)) return [];
      return { at: site, message: `Every scroll is ${distance}, whatever distance the model had in mind.` };
    }),
};

function distanceOf(node: Node): number | undefined {
  if (!node.is('op', '?')) return numberOf(node);
  return numberOf(node.child(2)) === undefined ? undefined : numberOf(node.child(1));
}

function isAskedFor(site: Node): boolean {
  const tests = [...site.above, ...site.all].filter((each) => each.is('if') || each.is('op', '?'));
  return (
    site.scope.isTool ||
    tests.some((each) => {
      const choice = choiceIn(each.child(0));
      return (
        choice !== undefined &&
        choice.words.some((word) => /^(up|down)$|scroll/i.test(word)) &&
        sourcesOf(choice.subject).isGiven
      );
    })
  );
}
