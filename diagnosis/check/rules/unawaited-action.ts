import { ACTS } from '../program/apis.ts';
import { does } from '../program/effects.ts';
import { isDiscarded } from '../program/handlers.ts';
import { pathOf } from '../program/paths.ts';
import type { Node } from '../syntax/node.ts';
import { code, type Rule } from './rule.ts';

export const unawaitedAction: Rule = {
  id: 'unawaited-action',
  pattern: 'temporal-feedback-mismatch',
  contract: 'An action must have ended before it is reported as done.',
  missingGuard: 'Await the call.',
  example: {
    language: 'typescript',
    defect: `
async function tap(page, x, y) {
  page.mouse.click(x, y);
  return 'Tapped.';
}`,
    guard: `
async function tap(page, x, y) {
  await page.mouse.click(x, y);
  return 'Tapped.';
}`,
  },
  find: (program) =>
    program
      .every('call')
      .filter(
        (call) =>
          !call.isAsync && isDiscarded(call) && call.scope.node.isAsync && does(call, ACTS, 3) && givesPromise(call),
      )
      .map((at) => ({
        at,
        message: `${code(at.child(0))} is not awaited, so the next look may come first, and its error is lost.`,
      })),
};

function givesPromise(call: Node): boolean {
  if (call.targets.length > 0) return !call.isGuess && call.targets.every(({ node }) => node.isAsync);
  return call.scope.file.language !== 'python' && !/^robotjs|Sync$/.test(pathOf(call.child(0)));
}
