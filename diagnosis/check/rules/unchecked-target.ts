import { nodesRunBy } from '../program/effects.ts';
import { sourcesOf, type Flow } from '../program/flow.ts';
import { isGuardedBefore, leaves, onEveryWay, triesAround } from '../program/guards.ts';
import { passesOn } from '../program/handlers.ts';
import { inputOf, testsOf } from '../program/inputs.ts';
import { fieldName, isLiteral, type Node } from '../syntax/node.ts';
import { code, type Rule } from './rule.ts';

export const uncheckedTarget: Rule = {
  id: 'unchecked-target',
  pattern: 'observation-hallucination',
  contract: 'An element that the model names must be one that it was shown.',
  missingGuard: 'Check the index or id against the current elements, and tell the model if it is not among them.',
  example: {
    language: 'python',
    defect: `
def act(page, elements, client, prompt):
    reply = client.chat.completions.create(messages=prompt)
    number = int(reply.choices[0].message.content)
    elements[number].click()`,
    guard: `
def act(page, elements, client, prompt):
    reply = client.chat.completions.create(messages=prompt)
    number = int(reply.choices[0].message.content)
    if not 0 <= number < len(elements):
        return f"There is no element {number}."
    elements[number].click()`,
  },
  find: (program) =>
    [
      ...program.sites('click', 'press', 'fill', 'drag'),
      ...program.sites('box').filter(({ args }) => args.length === 0),
    ].flatMap((site) => {
      const flow = inputOf(site);
      if (isSkipped(site) && flow.isGiven)
        return [
          {
            at: site,
            message: `${code(site)} does nothing if the model's choice does not exist, and the click is reported all the same.`,
          },
        ];
      return flow.nodes
        .filter((node) => isLookUp(node) && !isChecked(node, flow, site))
        .map((at) => ({
          at,
          message: `${code(at)} looks up the model's choice, which may not exist, and the result is acted on.`,
          related: [site],
        }));
    }),
};

function keyOf(node: Node): Node | undefined {
  const isRead =
    node.is('index') || (/^(get|nth|at)$/.test(node.callee) && node.args.length === 1 && node.targets.length === 0);
  return isRead && fieldName(node) === undefined && !isLiteral(node.child(1)) ? node.child(1) : undefined;
}

function isLookUp(node: Node): boolean {
  const key = keyOf(node);
  if (!key) return false;
  const holder = node.is('index') ? node.child(0) : node.receiver;
  const near = sourcesOf(key, { most: 12, local: true }).nodes;
  if (
    near.some(
      (each) => /^(range|enumerate|len|findIndex|indexOf|index)$/.test(each.callee) || each.parent?.is('assign', '+='),
    )
  )
    return false;
  const held = sourcesOf(holder, { most: 8, local: true }).nodes;
  // A table of keys or directions is no list of elements, nor is a part of the reply itself.
  const isTable = [holder, ...(holder.variable?.writes.map(({ value }) => value) ?? [])].some(
    (each) => each.is('record') && each.children.length > 0,
  );
  if (isTable || held.some(({ callee }) => /^(split|match|findall|groups)$/.test(callee))) return false;
  return sourcesOf(key).isGiven;
}

/** `element?.click()` does nothing where there is no element, and says nothing. */
function isSkipped(site: Node): boolean {
  const tests = testsOf(site.receiver.variable?.uses ?? []);
  return (
    site.child(0).source.endsWith(`?.${site.callee}`) &&
    !tests.some((test) => leaves(test.child(1)) || test.holds(site))
  );
}

function isChecked(lookUp: Node, flow: Flow, site: Node): boolean {
  const way = flow.wayFrom(lookUp);
  const found = way.flatMap(({ variable }) => variable?.uses ?? []);
  const stops = (test: Node): boolean =>
    leaves(test.child(1)) ||
    leaves(test.child(2)) ||
    way.some((each) => test.child(1).holds(each)) ||
    test.child(1).holds(site);
  const givesNothing = lookUp.is('call') || lookUp.scope.file.language !== 'python';
  const later = found.filter((use) => use.scope !== lookUp.scope || use.at > lookUp.at);
  if (givesNothing && testsOf(later).some(stops)) return true;

  const { variables } = sourcesOf(keyOf(lookUp) as Node, { most: 60 });
  const isKey = (node: Node): boolean =>
    node.all.some(({ variable }) => variable !== undefined && variables.has(variable));
  const isRangeTest = (node: Node): boolean =>
    node.is('op', '<', '<=', '>', '>=') ||
    (node.is('op', 'in', 'not in') && !node.children.some(isLiteral) && !node.child(1).is('list')) ||
    /^(has|includes|hasOwn)$/.test(node.callee);
  const checks = (node: Node): boolean =>
    (isRangeTest(node) && isKey(node)) ||
    (node.is('call') && node.targets.length > 0 && node.args.some(isKey) && nodesRunBy(node, 2).some(isBoundsTest));
  const reported = (place: Node): boolean =>
    triesAround(place).some((each) =>
      each.children.some(
        (handler) => handler.is('catch') && /Index|Key|Lookup/.test(handler.name) && passesOn(handler),
      ),
    );
  return isGuardedBefore(lookUp, checks) || onEveryWay(lookUp, reported, isBoundsTest);
}

function isBoundsTest(node: Node): boolean {
  const sized =
    node.is('op', '<', '<=', '>', '>=') &&
    node.all.some((each) => each.callee === 'len' || each.is('member', 'length', 'size'));
  return sized || (node.is('op', 'not in') && !node.children.some(isLiteral)) || node.callee === 'has';
}
