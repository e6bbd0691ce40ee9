import { LOOKS } from '../program/apis.ts';
import { sourcesOf } from '../program/flow.ts';
import { inputOf } from '../program/inputs.ts';
import { numberOf } from '../program/paths.ts';
import { fieldName, type Node } from '../syntax/node.ts';
import { code, type Rule, type Warning } from './rule.ts';

const DENSITIES = [0.5, 1.25, 1.5, 2, 2.5, 3];
const SCREEN_SIDES = [720, 768, 800, 900, 1024, 1080, 1280, 1366, 1440, 1600, 1920, 2340, 2400, 2560, 3840];
const SHRINKS = /^(resize|thumbnail)$/;

export const fixedScale: Rule = {
  id: 'fixed-scale',
  pattern: 'target-grounding-error',
  contract: "The model's points must be mapped from the picture that it saw to the screen as it is.",
  missingGuard: "Work out the scale from the picture's size and the screen's, at run time.",
  example: {
    language: 'python',
    defect: `
SCALE = 2

def tap(x, y):
    pyautogui.click(x / SCALE, y / SCALE)`,
    guard: `
def tap(x, y):
    scale = pyautogui.screenshot().width / pyautogui.size().width
    pyautogui.click(x / scale, y / scale)`,
  },
  find(program) {
    const shrunk = program
      .sites('model')
      .flatMap((call) => call.args.flatMap((each) => sourcesOf(each).nodes))
      .find((node) => SHRINKS.test(node.callee) && sourcesOf(node).has(...LOOKS));
    return program.sites('click', 'drag').flatMap((site): Warning[] => {
      const flow = inputOf(site);
      if (!flow.isGiven) return [];
      const fixed = flow.nodes.filter(
        (node) => isFixed(node) && !flow.wayFrom(node).some((each) => each.parent?.is('op', '+', '-')),
      );
      if (fixed.length > 0)
        return fixed.map((at) => ({
          at,
          message: `${code(at)} assumes one screen's size or density.`,
          related: [site],
        }));
      const isMapped = flow.nodes.some((node) => node.is('op', '*', '/', '//') || node.effect === 'box');
      return shrunk &&
        flow.has('model') &&
        !isMapped &&
        program.loopsOf(site).some((loop) => program.loopsOf(shrunk).includes(loop))
        ? [
            {
              at: site,
              message: 'The model is shown a resized picture, and its point is used unscaled.',
              related: [shrunk],
            },
          ]
        : [];
    });
  },
};

function isFixed(node: Node): boolean {
  if (!node.is('op', '*', '/', '//')) return false;
  const [left, right] = node.children.map((each) => numberOf(each));
  const factor = right ?? (node.name === '*' ? left : undefined);
  const scaled = node.child(right === undefined ? 1 : 0);
  if (factor === undefined || (left !== undefined && right !== undefined)) return false;
  if (SCREEN_SIDES.includes(factor)) return node.name === '*';
  // Half of a sum or of a size is a middle.
  const near = sourcesOf(scaled, { most: 6, local: true }).nodes;
  const isSize = near.some(
    (each) => each.is('op', '+', '-') || /width|height|size|sum/i.test(fieldName(each) ?? each.callee),
  );
  return DENSITIES.includes(factor) && !isSize && sourcesOf(scaled).isGiven;
}
