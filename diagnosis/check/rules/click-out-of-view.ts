import { does } from '../program/effects.ts';
import { isGuardedBefore, isInCatch } from '../program/guards.ts';
import { inputOf } from '../program/inputs.ts';
import type { Node } from '../syntax/node.ts';
import type { Rule, Warning } from './rule.ts';

export const clickOutOfView: Rule = {
  id: 'click-out-of-view',
  pattern: 'missing-execution-preconditions',
  contract: 'An element must be in view and enabled when it is clicked.',
  missingGuard: 'Scroll it into view and check that it is enabled, then take its place.',
  example: {
    language: 'python',
    defect: `
def press(page, element):
    box = element.bounding_box()
    page.mouse.click(box["x"] + 4, box["y"] + 4)`,
    guard: `
def press(page, element):
    element.scroll_into_view_if_needed()
    box = element.bounding_box()
    page.mouse.click(box["x"] + 4, box["y"] + 4)`,
  },
  find: (program) =>
    program.sites('click', 'press').flatMap((site): Warning[] => {
      const isReady = (node: Node): boolean => does(node, ['reveal', 'hit-test'], 3);
      const isForced =
        site.all.some((node) => node.label === 'force' && node.is('constant', 'true')) && !isInCatch(site);
      if (isForced)
        return isGuardedBefore(site, isReady)
          ? []
          : [{ at: site, message: 'The click is forced, so a disabled or hidden element is reported as clicked.' }];
      const box = site.effect === 'click' ? inputOf(site).nodes.find(({ effect }) => effect === 'box') : undefined;
      if (
        !box ||
        [site, box].some((each) => isGuardedBefore(each, isReady)) ||
        /innerHeight|scrollIntoView/.test(box.source)
      )
        return [];
      return [
        {
          at: site,
          message: "The element's place may be outside the window, where a click does nothing and raises no error.",
          related: [box],
        },
      ];
    }),
};
