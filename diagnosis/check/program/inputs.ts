// What an input is made of.
import type { Node } from '../syntax/node.ts';
import { does } from './effects.ts';
import { sourcesOf, type Flow } from './flow.ts';
import { runBefore } from './guards.ts';
import { isLogged } from './handlers.ts';

const SETTINGS = /^(timeout|delay|interval|duration|session_?id|verify|capture_output|encoding|button|headers)$/i;
const flows = new WeakMap<Node, Flow>();

/** Where the arguments of a click, a scroll or typing come from. A click with none goes where the pointer was moved. */
export function inputOf(site: Node): Flow {
  let flow = flows.get(site);
  if (!flow) {
    const moves =
      site.effect === 'click' ? runBefore(site).filter((node) => node.is('call') && does(node, ['move'], 1)) : [];
    const element = site.effect === 'press' || site.effect === 'fill' || site.effect === 'box' ? [site.receiver] : [];
    const args = [site, ...moves.slice(-1)].flatMap((call) =>
      call.args.filter(({ label }) => !SETTINGS.test(label ?? '')),
    );
    flows.set(site, (flow = sourcesOf([...element, ...args])));
  }
  return flow;
}

/** The `if`s, loops' tests and `? :` that ask about a value. */
export function testsOf(uses: readonly Node[]): Node[] {
  return uses.flatMap((use) =>
    isLogged(use)
      ? []
      : use.above.filter(
          (each) =>
            (each.is('if') || each.is('loop') || each.is('op', '?')) &&
            each.child(0).holds(use) &&
            !each.child(0).is('assign', 'in'),
        ),
  );
}
