import { LOOKS } from '../program/apis.ts';
import { sourcesOf } from '../program/flow.ts';
import type { AgentLoop, Program } from '../program/program.ts';
import type { Variable } from '../program/scope.ts';
import { isLiteral, type Node } from '../syntax/node.ts';
import type { Rule } from './rule.ts';

export const noProgressCheck: Rule = {
  id: 'no-progress-check',
  pattern: 'progress-check-failure',
  contract: 'The loop must notice when its actions leave it where it was.',
  missingGuard: 'Compare each screen or action with the earlier ones, and stop or change course when they recur.',
  example: {
    language: 'python',
    defect: `
def run(page, client):
    for _ in range(50):
        screen = page.content()[:8000]
        reply = client.chat.completions.create(messages=[screen])
        page.click(reply.choices[0].message.content)`,
    guard: `
def run(page, client):
    seen = []
    for _ in range(50):
        screen = page.content()[:8000]
        if seen.count(screen) >= 3:
            return "Stuck."
        seen.append(screen)
        reply = client.chat.completions.create(messages=[screen])
        page.click(reply.choices[0].message.content)`,
  },
  find: (program) =>
    program.loops
      .filter((loop) => !checksProgress(loop))
      .map(({ node }) => ({
        at: node,
        message:
          'Nothing compares a step with the earlier ones, so a click that does nothing is repeated until the steps run out.',
      })),
};

export function anyChecksProgress({ loops }: Program): boolean {
  return loops.some(checksProgress);
}

function checksProgress(loop: AgentLoop): boolean {
  return loop.nodes.some((node) => {
    const sides = comparedIn(node);
    if (sides.length === 0 || sides.some(isLiteral) || node.above.some(({ effect }) => effect === 'settle'))
      return false;
    const flows = sides.map((side) => sourcesOf(side, { most: 150, asValue: true }));
    const ofStep = flows.filter((flow) => flow.has('model', 'digest', ...LOOKS));
    const looks = new Set(flows.map((flow) => flow.nodes.find(({ effect }) => effect && LOOKS.includes(effect))));
    const isBeforeAndAfter =
      node.is('op', '==', '!=') && !looks.has(undefined) && flows.every((flow) => flow.nodes.length < 40);
    const remembered = sides.some((side) =>
      [...sourcesOf(side, { most: 12, asValue: true }).variables].some((each) => isRemembered(each, loop)),
    );
    return ofStep.length === flows.length
      ? remembered || isBeforeAndAfter
      : ofStep.length > 0 && remembered && !node.is('op', '==', '!=');
  });
}

function comparedIn(node: Node): Node[] {
  if (node.is('op', '==', '!=', 'in', 'not in')) return node.children;
  if (/^(has|includes|count|equals|indexOf)$/.test(node.callee) && node.args.length === 1)
    return [node.receiver, node.child(1)];
  if (/^(set|Set|Counter)$/.test(node.callee) || (node.effect === 'digest' && node.args.length > 1))
    return node.args.slice(0, 2);
  // `counts[screen] += 1`
  const tally = node.is('assign') && node.child(0).is('index') && (node.name === '+=' || node.child(1).is('op', '+'));
  return tally ? node.child(0).children : [];
}

/** It outlives a step, and a step writes to it. */
function isRemembered({ scope, writes }: Variable, { node, scopes }: AgentLoop): boolean {
  const inLoop = writes.filter(({ site }) => node.holds(site) || scopes.has(site.scope));
  const outlives =
    !scope || (!scopes.has(scope) && (scope !== node.scope || writes.some(({ site }) => !node.holds(site))));
  return outlives && inLoop.length > 0;
}
