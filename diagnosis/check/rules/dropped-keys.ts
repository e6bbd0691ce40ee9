import { throws } from '../program/handlers.ts';
import { inputOf } from '../program/inputs.ts';
import type { Node } from '../syntax/node.ts';
import type { Rule } from './rule.ts';

export const droppedKeys: Rule = {
  id: 'dropped-keys',
  pattern: 'parameter-semantics-error',
  contract: 'A chord must be pressed whole or not at all.',
  missingGuard: 'Refuse a chord that has a key with no mapping.',
  example: {
    language: 'typescript',
    defect: `
async function chord(page, names) {
  const keys = names.map((name) => KEYS[name]).filter(Boolean);
  await page.keyboard.press(keys.join('+'));
}`,
    guard: `
async function chord(page, names) {
  const keys = names.map((name) => KEYS[name]).filter(Boolean);
  if (keys.length !== names.length) throw new Error('Unknown key');
  await page.keyboard.press(keys.join('+'));
}`,
  },
  find: (program) =>
    program.sites('key').flatMap((site) => {
      const flow = inputOf(site);
      return flow.nodes
        .filter((node) => flow.isGiven && dropsUnmapped(node) && ![node, site].some(refusesUnmapped))
        .map((node) => ({
          at: node.is('call') ? node.child(1) : node,
          message: 'A key with no mapping is left out, so another chord is pressed than the model asked for.',
          related: [site],
        }));
    }),
};

function dropsUnmapped(node: Node): boolean {
  const looksUp = (each: Node): boolean => each.all.some((part) => part.is('index') || part.callee === 'get');
  if (node.callee === 'filter')
    return (
      node.receiver.callee === 'map' &&
      looksUp(node.receiver.child(1)) &&
      (node.child(1).is('name', 'Boolean') || node.child(1).is('function'))
    );
  return (
    node.is('op', 'each') &&
    node.children.some((each) => each.is('if') && each.child(0).is('op', 'in')) &&
    looksUp(node.child(-1))
  );
}

function refusesUnmapped({ scope }: Node): boolean {
  const counts = (node: Node): boolean =>
    node.is('op', '!=', '<') && node.children.every((side) => side.callee === 'len' || side.is('member', 'length'));
  const helpers = scope.nodes
    .filter((node) => node.is('call') && node.parent?.is('block'))
    .flatMap(({ targets }) => targets);
  return scope.nodes.some(counts) || helpers.some(({ node, reaches }) => reaches.size === 0 && throws(node));
}
