import { sourcesOf } from '../program/flow.ts';
import { inputOf } from '../program/inputs.ts';
import { numberOf } from '../program/paths.ts';
import { isLiteral, type Node } from '../syntax/node.ts';
import { code, type Rule, type Warning } from './rule.ts';

export const looseMatch: Rule = {
  id: 'loose-match',
  pattern: 'target-grounding-error',
  contract: 'The words that name a target must pick out that one alone.',
  missingGuard: 'Prefer an exact match, and report several partial ones as ambiguous.',
  example: {
    language: 'python',
    defect: `
def press(buttons, wanted):
    for button in buttons:
        if wanted in button.text:
            pyautogui.click(button.x, button.y)
            return`,
    guard: `
def press(buttons, wanted):
    for button in buttons:
        if wanted == button.text:
            pyautogui.click(button.x, button.y)
            return`,
  },
  find(program) {
    const sites = program.sites('click', 'press');
    return program.every('if').flatMap((branch): Warning[] => {
      const [sought, among] = partialMatch(branch.child(0));
      const loop = branch.above.find((each) => each.is('loop') && each.child(0).is('assign', 'in'));
      if (!sought || !among || !loop || isLiteral(sought)) return [];
      const isItem = (node: Node): boolean =>
        sourcesOf(node, { most: 12, local: true }).nodes.includes(loop.child(0).child(1));
      if (!isItem(among) || isItem(sought) || isRanked(branch, sought)) return [];
      const site = sites.find(
        (each) => branch.child(1).holds(each) || inputOf(each).nodes.some((node) => branch.child(1).holds(node)),
      );
      const words = sourcesOf(sought);
      if (!site || !words.isGiven) return [];
      const cuts = words.nodes.filter(
        (node) =>
          node.is('slice') &&
          node.child(1).is('nothing') &&
          (numberOf(node.child(2)) ?? 0) > 0 &&
          (numberOf(node.child(2)) ?? 0) < 10,
      );
      return [
        {
          at: branch.child(0),
          message: `${code(branch.child(0))} takes any text that holds the words, so "Save" may press "Save as".`,
          related: [site],
        },
        ...cuts.map((at) => ({
          at,
          message: `${code(at)} seeks a target by its first few letters.`,
          related: [branch.child(0)],
        })),
      ];
    });
  },
};

function partialMatch(test: Node): Node[] {
  if (test.is('op', 'in')) return test.children;
  return test.callee === 'includes' ? [test.child(1), test.receiver] : [];
}

/** An exact match is tried too, or the matches are counted. */
function isRanked(branch: Node, sought: Node): boolean {
  const { variables } = sourcesOf(sought, { most: 6, local: true });
  const asks = (node: Node): boolean =>
    node.all.some(({ variable }) => variable !== undefined && variables.has(variable));
  const isExact = (node: Node): boolean => node.is('op', '==') && !node.children.some(isLiteral);
  const isCount = (node: Node): boolean => node.is('op', '==', '!=', '>') && node.child(1).is('number', '1');
  return branch.scope.nodes.some(
    (node) =>
      isCount(node) ||
      (asks(node) && (isExact(node) || (node.is('call') && node.targets.some(({ nodes }) => nodes.some(isExact))))),
  );
}
