import { inputOf } from '../program/inputs.ts';
import { code, type Rule } from './rule.ts';

export const repeatedCoordinate: Rule = {
  id: 'repeated-coordinate',
  pattern: 'parameter-semantics-error',
  contract: 'Each coordinate that is asked for must reach the gesture.',
  missingGuard: 'Pass every coordinate on, in its own place.',
  example: {
    language: 'python',
    defect: `
def swipe(x1, y1, x2, y2):
    subprocess.run(f"adb shell input swipe {x1} {x1} {x2} {y2}", shell=True, check=True)`,
    guard: `
def swipe(x1, y1, x2, y2):
    subprocess.run(f"adb shell input swipe {x1} {y1} {x2} {y2}", shell=True, check=True)`,
  },
  find: (program) =>
    program.sites('click', 'drag', 'move').flatMap((site) => {
      const hasUnused = [...site.scope.variables.values()].some(
        ({ uses, name, instanceOf }) => uses.length === 1 && !instanceOf && !name.startsWith('_'),
      );
      const lists = [
        site,
        ...inputOf(site).nodes.filter((node) => node.scope === site.scope && (node.is('text') || node.is('list'))),
      ];
      return lists.flatMap(({ children }) =>
        children
          .filter(
            (value, index) =>
              hasUnused &&
              value.is('name') &&
              value.variable !== undefined &&
              value.variable === children[index - 1]?.variable,
          )
          .map((at) => ({
            at,
            message: `${code(at)} is given as both x and y, while another value is never used.`,
            related: [site],
          })),
      );
    }),
};
