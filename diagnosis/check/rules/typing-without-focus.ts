import { does } from '../program/effects.ts';
import { isGuardedBefore } from '../program/guards.ts';
import { inputOf } from '../program/inputs.ts';
import type { Node } from '../syntax/node.ts';
import type { Rule } from './rule.ts';

export const typingWithoutFocus: Rule = {
  id: 'typing-without-focus',
  pattern: 'missing-execution-preconditions',
  contract: 'Text must be typed only when the right field and window have the focus.',
  missingGuard: 'Focus the target, or check what has the focus, before typing.',
  example: {
    language: 'typescript',
    defect: `
async function typeText(page, text) {
  await page.keyboard.type(text);
}`,
    guard: `
async function typeText(page, text) {
  const ready = await page.evaluate(() => document.activeElement.matches('input, textarea'));
  if (!ready) throw new Error('No field has the focus. Click one first.');
  await page.keyboard.type(text);
}`,
  },
  find: (program) =>
    program
      .sites('type')
      .filter((site) => inputOf(site).isGiven && !isGuardedBefore(site, givesFocus))
      .map((at) => ({
        at,
        message: 'The text goes to whatever has the focus, if anything has, and is reported as typed.',
      })),
};

/** A call that could do any action is not a click on the field. */
function givesFocus(node: Node): boolean {
  return does(node, ['focus'], 2) || (does(node, ['click', 'press'], 3) && !does(node, ['type', 'model'], 4));
}
