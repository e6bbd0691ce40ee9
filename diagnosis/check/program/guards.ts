// Whether a guard stands on every way to a place: in its function, in a helper, in a decorator or in the callers.
import { isLiteral, type Node } from '../syntax/node.ts';
import type { Scope } from './scope.ts';

export type IsGuard = (node: Node) => boolean;
const MOST_CALLERS = 6;

export function isGuardedBefore(site: Node, isGuard: IsGuard): boolean {
  return onEveryWay(site, (place) => runBefore(place).some(isGuard), isGuard);
}

export function isGuardedAfter(site: Node, isGuard: IsGuard): boolean {
  return onEveryWay(site, (place) => runAfter(place).some(isGuard), isGuard);
}

/** `holdsAt` is asked of the site, and then of each call that leads to it. */
export function onEveryWay(
  site: Node,
  holdsAt: (place: Node) => boolean,
  inWrapper: IsGuard,
  seen = new Set<Scope>(),
): boolean {
  const { scope } = site;
  if (holdsAt(site) || wrappersOf(site).some(({ node }) => node.all.some(inWrapper))) return true;
  if (seen.size >= MOST_CALLERS) return false;
  const above = new Set(seen).add(scope);
  const callers = scope.sites.filter((caller) => !above.has(caller.scope));
  return callers.length > 0 && callers.slice(0, 12).every((caller) => onEveryWay(caller, holdsAt, inWrapper, above));
}

/** Its function's decorators, the function that its function is handed to, and the `with` that it stands in. */
export function wrappersOf(site: Node): Scope[] {
  const { node } = site.scope;
  const decorators = node.is('function') ? node.children.filter(({ label }) => label === '@') : [];
  const takers = node.parent?.is('call') ? [node.parent] : [];
  const managers = site.above
    .filter((each) => each.is('block', 'with') && !each.child(0).holds(site))
    .flatMap((each) => each.child(0).all);
  return [...decorators, ...takers, ...managers].flatMap(({ targets }) => targets);
}

/** What may have run before a node in its function, less the branches for other actions. */
export function runBefore(site: Node): Node[] {
  return [site, ...site.above].flatMap((node) => {
    const { parent } = node;
    if (!parent || parent.is('function')) return [];
    if (parent.is('if') || parent.is('op', '?')) return node === parent.child(0) ? [] : parent.child(0).all;
    return parent.children.filter(({ at }) => at < node.at).flatMap(onTheWay);
  });
}

/** What may run after a node in its function, on a way with no error. */
export function runAfter(site: Node): Node[] {
  const found: Node[] = [];
  for (const node of [site, ...site.above]) {
    const { parent } = node;
    if (!parent || node.is('return') || node.is('throw')) break;
    if (parent.is('function') || (parent.is('if') && node !== parent.child(0))) continue;
    // Whatever is awaited together with it counts.
    const later = parent.children.filter(
      (each) => (parent.is('list') ? each !== node : each.at > node.at) && !each.is('catch'),
    );
    found.push(...later.flatMap(onTheWay));
    if (later.some((each) => each.is('return'))) break;
  }
  return found;
}

/** The `try`s whose body holds a node, innermost first. */
export function triesAround(site: Node): Node[] {
  return site.above.filter(
    (node) => node.is('try') && node.child(0).holds(site) && node.children.some((each) => each.is('catch')),
  );
}

export function isInCatch(node: Node): boolean {
  return node.above.some((each) => each.is('catch'));
}

export function leaves(block: Node): boolean {
  const last = block.is('block') ? block.child(-1) : block;
  return (
    last.is('return') ||
    last.is('throw') ||
    last.is('continue') ||
    last.is('break') ||
    /^(exit|quit)$/.test(last.callee)
  );
}

/** The subject and the words of `action == "tap"`, `a == "x" or a == "y"` and `action in ("x", "y")`. */
export function choiceIn(test: Node): { subject: Node; words: string[] } | undefined {
  if (test.is('op', 'or')) {
    const choices = test.children.map(choiceIn);
    return choices[0] && choices.every(Boolean)
      ? { subject: choices[0].subject, words: choices.flatMap((each) => each?.words ?? []) }
      : undefined;
  }
  const options = test.is('op', '==')
    ? [test.child(1)]
    : test.is('op', 'in') && test.child(1).is('list')
      ? test.child(1).children
      : [];
  const named =
    options.length > 0 &&
    options.every((each) => (each.is('text') && isLiteral(each)) || (each.is('member') && /^[A-Z_]+$/.test(each.name)));
  return named ? { subject: test.child(0), words: options.map(({ name }) => name) } : undefined;
}

function onTheWay(statement: Node): Node[] {
  if (statement.is('function') && statement.targets.length === 0) return [];
  if (statement.is('if') && choiceIn(statement.child(0)))
    return [...statement.child(0).all, ...onTheWay(statement.child(2))];
  return statement.all;
}
