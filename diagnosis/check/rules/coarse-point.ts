import { sourcesOf } from '../program/flow.ts';
import { inputOf } from '../program/inputs.ts';
import { numberOf } from '../program/paths.ts';
import type { Node } from '../syntax/node.ts';
import type { Rule } from './rule.ts';

export const coarsePoint: Rule = {
  id: 'coarse-point',
  pattern: 'target-grounding-error',
  contract: 'A point must keep its precision until it is in pixels.',
  missingGuard: 'Round once, after scaling to the screen.',
  example: {
    language: 'python',
    defect: `
def tap(x, y, picture, screen):
    across, down = round(x / picture.width, 2), round(y / picture.height, 2)
    pyautogui.click(across * screen.width, down * screen.height)`,
    guard: `
def tap(x, y, picture, screen):
    across, down = x / picture.width, y / picture.height
    pyautogui.click(round(across * screen.width), round(down * screen.height))`,
  },
  find: (program) =>
    program.sites('click', 'drag').flatMap((site) => {
      const flow = inputOf(site);
      const isFraction = (node: Node): boolean =>
        sourcesOf(node, { most: 40 }).nodes.some((each) => each.is('op', '/') && numberOf(each.child(1)) === undefined);
      return flow.nodes
        .filter((node) => isRounded(node) && isFraction(node) && flow.wayFrom(node).some((each) => each.is('op', '*')))
        .map((at) => ({
          at,
          message:
            'A fraction of the screen is rounded to two places or fewer, which moves a point by up to 10 pixels in 2,000.',
          related: [site],
        }));
    }),
};

function isRounded(node: Node): boolean {
  const places =
    node.callee === 'round' ? numberOf(node.child(2)) : node.callee === 'toFixed' ? numberOf(node.child(1)) : undefined;
  return /^:\.[12]f$/.test(node.note ?? '') || (places !== undefined && places > 0 && places <= 2);
}
