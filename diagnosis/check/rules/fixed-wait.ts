import type { Effect } from '../program/apis.ts';
import { does } from '../program/effects.ts';
import { isGuardedAfter, isGuardedBefore, runAfter, isInCatch } from '../program/guards.ts';
import { numberOf, pathOf } from '../program/paths.ts';
import type { Program } from '../program/program.ts';
import type { Scope } from '../program/scope.ts';
import type { Node } from '../syntax/node.ts';
import type { Rule, Warning } from './rule.ts';

const CHANGING: Effect[] = ['click', 'press', 'key', 'drag', 'navigate'];
/** A shorter pause paces the events of one gesture. */
const SHORTEST_WAIT_MS = 150;

export const fixedWait: Rule = {
  id: 'fixed-wait',
  pattern: 'temporal-feedback-mismatch',
  contract: 'The next look must come after the action has taken effect.',
  missingGuard: 'Wait until the screen has changed and come to rest, with a time limit.',
  example: {
    language: 'python',
    defect: `
def step(page, selector):
    page.click(selector)
    time.sleep(1)
    return page.screenshot()`,
    guard: `
def step(page, selector):
    page.click(selector)
    page.wait_for_load_state("networkidle")
    return page.screenshot()`,
  },
  find: (program) =>
    program.sites(...CHANGING).flatMap((site): Warning[] => {
      if (
        isInCatch(site) ||
        waitsItself(site) ||
        runAfter(site).some((node) => node.effect && CHANGING.includes(node.effect))
      )
        return [];
      if (isGuardedAfter(site, settles) || settlesBeforeLooking(site, program)) return [];
      const pauses = pausesAfter(site, new Set()).filter((pause) => program.leadsAnAgentTo(pause, site));
      if (pauses.length > 0)
        return pauses.map((at) => ({
          at,
          message: 'A fixed pause stands in for the effect of an action, so a slower screen is seen as it was.',
          related: [site],
        }));
      const isFollowed =
        program.loopsOf(site).length > 0 || runAfter(site).some((node) => does(node, ['picture', 'page'], 2));
      return isFollowed && site.effect !== 'key'
        ? [{ at: site, message: 'Nothing waits for the effect of this action before the next look.' }]
        : [];
    }),
};

function settles(node: Node): boolean {
  // A call that could do any action waits only after some of them.
  return does(node, ['settle'], 3) && (node.effect === 'settle' || !does(node, CHANGING, 4)) && !isInCatch(node);
}

/** A driver's own navigation waits for the page to load, unless it is told not to. */
function waitsItself(site: Node): boolean {
  const isDrivers =
    site.effect === 'navigate' &&
    /^(goto|get|reload|go_?back|go_?forward)$/i.test(site.callee) &&
    !/\.Page\./.test(pathOf(site.child(0)));
  const until = site.all.find(({ label }) => /^wait_?until$/i.test(label ?? ''));
  return isDrivers && !(until && (until.is('text', 'commit') || (until.is('list') && until.children.length === 0)));
}

function settlesBeforeLooking(site: Node, program: Program): boolean {
  const loops = program.loopsOf(site);
  const home = site.scope.file.home;
  const looks = (
    loops.length > 0
      ? loops.flatMap(({ nodes }) => nodes)
      : program.sites('picture', 'page').filter(({ scope }) => scope.file.home === home)
  ).filter(
    (node) =>
      (node.effect === 'picture' || node.effect === 'page') && !node.above.some(({ effect }) => effect === 'settle'),
  );
  const isWaitedFor = (look: Node): boolean =>
    isGuardedBefore(
      look,
      (node) => settles(node) && !(loops.length > 0 && !loops.some(({ nodes }) => nodes.includes(node))),
    );
  return looks.length > 0
    ? looks.every(isWaitedFor)
    : loops.some(({ nodes }) => nodes.some(({ effect }) => effect === 'settle'));
}

/** The first pause after a node, in its function or else in each caller's. */
function pausesAfter(site: Node, seen: Set<Scope>): Node[] {
  const later = runAfter(site);
  const next = later.find((node) => isPause(node) || (node.is('call') && does(node, CHANGING, 2)));
  if (next) return isPause(next) ? [next] : [];
  if (seen.size > 4 || seen.has(site.scope)) return [];
  return site.scope.sites.flatMap((caller) => pausesAfter(caller, new Set(seen).add(site.scope)));
}

function isPause(node: Node): boolean {
  const isHelper =
    node.is('call') &&
    node.targets.length > 0 &&
    node.targets.every(({ reaches }) => reaches.size === 1 && reaches.has('sleep'));
  const isUnknown = node.targets.length === 0 && /\b(sleep|delay)$/.test(node.is('call') ? pathOf(node.child(0)) : '');
  if ((node.effect !== 'sleep' && !isHelper && !isUnknown) || isInCatch(node)) return false;
  const amount = numberOf(node.child(node.callee === 'setTimeout' ? -1 : 1));
  const inSeconds = node.scope.file.language === 'python' && !/timeout/i.test(node.callee);
  return amount === undefined || amount * (inSeconds ? 1000 : 1) >= SHORTEST_WAIT_MS;
}
