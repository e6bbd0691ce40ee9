import { does } from '../program/effects.ts';
import { sourcesOf } from '../program/flow.ts';
import { isGuardedBefore } from '../program/guards.ts';
import { inputOf } from '../program/inputs.ts';
import { numberOf } from '../program/paths.ts';
import { fieldName, type Node } from '../syntax/node.ts';
import type { Rule } from './rule.ts';

const GEOMETRY = /^(bounds|rect|location|frame|bbox|box)$/;

export const uncheckedCentre: Rule = {
  id: 'unchecked-centre',
  pattern: 'target-grounding-error',
  contract: 'The point that is pressed must belong to the element that was meant.',
  missingGuard: 'Ask what lies under the point, and try another part of the element or report the cover.',
  example: {
    language: 'typescript',
    defect: `
async function press(page, element) {
  const box = await element.boundingBox();
  await page.mouse.click(box.x + box.width / 2, box.y + box.height / 2);
}`,
    guard: `
async function press(page, element) {
  const box = await element.boundingBox();
  const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
  const onTop = await element.evaluate((el, [x, y]) => el.contains(document.elementFromPoint(x, y)), [x, y]);
  if (!onTop) throw new Error('Something covers that element.');
  await page.mouse.click(x, y);
}`,
  },
  find: (program) =>
    program.sites('click').flatMap((site) => {
      const flow = inputOf(site);
      const isTested = (node: Node): boolean => does(node, ['hit-test'], 4);
      if (isGuardedBefore(site, isTested)) return [];
      return flow.nodes
        .filter(
          (node) =>
            isCentre(node) &&
            program.leadsAnAgentTo(node, site) &&
            !flow.wayFrom(node).some((each) => isGuardedBefore(each, isTested) || each.scope.nodes.some(isTested)),
        )
        .map((at) => ({
          at,
          message: "The middle of an element's box is pressed, whatever covers it.",
          related: [site],
        }));
    }),
};

function isCentre(node: Node): boolean {
  const halves =
    node.is('op', '/', '//') &&
    (numberOf(node.child(1)) === 2 || (numberOf(node.child(1)) === 4 && node.child(0).callee === 'sum'));
  const ofTwo = node.child(0).is('op', '+') || node.child(0).callee === 'sum' || node.parent?.is('op', '+') === true;
  if (!halves || !ofTwo) return false;
  const flow = sourcesOf(node, { most: 120 });
  // A box that the model drew is the model's own aim.
  const isOfElement =
    flow.has('box', 'page', 'query') ||
    flow.nodes.some((each) => GEOMETRY.test(fieldName(each) ?? '') && !sourcesOf(each, { asValue: true }).has('model'));
  return isOfElement;
}
