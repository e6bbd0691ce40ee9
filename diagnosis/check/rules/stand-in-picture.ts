import { does, nodesRunBy } from '../program/effects.ts';
import { sourcesOf } from '../program/flow.ts';
import { isInCatch } from '../program/guards.ts';
import { isEmpty } from '../program/handlers.ts';
import { testsOf } from '../program/inputs.ts';
import { pathOf } from '../program/paths.ts';
import type { Scope } from '../program/scope.ts';
import { fieldName, type Node } from '../syntax/node.ts';
import type { Rule } from './rule.ts';

const BLANK =
  /Image\.new$|^(numpy|np)\.(zeros|ones|full)$|^(jimp\.)?Jimp$|createCanvas$|^Buffer\.alloc$|nativeImage\.createEmpty$/;

export const standInPicture: Rule = {
  id: 'stand-in-picture',
  pattern: 'lifecycle-propagation-failure',
  contract: 'A capture that failed must not look like a screen.',
  missingGuard: 'Raise or return an error of its own, and do not ask the model about a blank picture.',
  example: {
    language: 'python',
    defect: `
def capture():
    try:
        return pyautogui.screenshot()
    except Exception:
        return Image.new("RGB", (1280, 720))`,
    guard: `
def capture():
    try:
        return pyautogui.screenshot()
    except Exception as error:
        raise ScreenLost("The screen could not be captured") from error`,
  },
  find: (program) =>
    program.files
      .flatMap(({ scopes }) => scopes)
      .filter((scope) => scope.nodes.some((node) => does(node, ['picture'], 1)) && !isToldApart(scope))
      .flatMap(({ returns }) => returns.filter((each) => givesBlank(each) || givesNothing(each)))
      .map((at) => ({
        at,
        message:
          'A failed capture becomes a blank or empty picture, which the model takes for a dark or protected screen.',
      }))
      // The handler of errors is the place to mend.
      .sort((a, b) => Number(isInCatch(b.at)) - Number(isInCatch(a.at))),
};

/** A handler round the capture returns an empty value, which some caller uses with no test. */
function givesNothing(result: Node): boolean {
  const covered = result.above.find((each) => each.is('catch'))?.parent?.child(0);
  if (!isEmpty(result.child(0)) || !covered?.all.some(({ effect }) => effect === 'picture')) return false;
  return result.scope.sites.some(({ parent }) => {
    const uses = parent?.is('assign') ? parent.child(0).variable?.uses : undefined;
    return uses ? testsOf(uses).length === 0 : parent?.is('block') === false && !parent.is('return');
  });
}

function givesBlank(result: Node): boolean {
  const made = [...nodesRunBy(result, 2), ...sourcesOf(result.child(0), { most: 6, local: true }).nodes];
  return (
    made.some((node) => node.is('call') && BLANK.test(pathOf(node.child(0)))) &&
    !made.some(({ effect }) => effect === 'picture' || effect === 'page') &&
    (isInCatch(result) || !made.some((node) => /^(open|paste)$/.test(node.callee)))
  );
}

/** Each caller tests a mark that the result carries. */
function isToldApart({ sites }: Scope): boolean {
  const tests = (site: Node): boolean => {
    const holders = site.parent?.is('assign') ? site.parent.child(0).all : [];
    const uses = holders.flatMap(({ variable }) => variable?.uses ?? []);
    return (
      testsOf(uses.filter((use) => holders.length > 1 || (use.parent && fieldName(use.parent) !== undefined))).length >
      0
    );
  };
  return sites.length > 0 && sites.every(tests);
}
