import { fillersOf, sourcesOf, type Flow } from '../program/flow.ts';
import { numberOf, pathOf } from '../program/paths.ts';
import type { AgentLoop } from '../program/program.ts';
import type { Variable, Write } from '../program/scope.ts';
import type { Node } from '../syntax/node.ts';
import { code, type Rule } from './rule.ts';

const SHORTENS = /^(pop|popleft|shift|splice|remove)$/;
const COUNTS_TOKENS = /tiktoken|tokenizer|count_?tokens|token_?count|trim_messages|truncat/i;

export const growingHistory: Rule = {
  id: 'growing-history',
  pattern: 'context-budget-overflow',
  contract: 'A conversation must fit the model however long the run is.',
  missingGuard: 'Drop or summarise old turns, by count or by tokens, before each call.',
  example: {
    language: 'python',
    defect: `
def run(page, client):
    messages = []
    while True:
        messages.append(page.screenshot())
        reply = client.chat.completions.create(messages=messages)
        page.click(reply.choices[0].message.content)`,
    guard: `
def run(page, client):
    messages = []
    while True:
        messages.append(page.screenshot())
        reply = client.chat.completions.create(messages=messages[-5:])
        page.click(reply.choices[0].message.content)`,
  },
  find: (program) =>
    program.loops.flatMap((loop) =>
      loop.nodes
        .filter(({ effect }) => effect === 'model')
        .flatMap((call) => {
          if (call.args.some(({ label }) => label === 'truncation' || label === 'context_management')) return [];
          const flow = sourcesOf(call.args, { stopAt: isWindow, asValue: false });
          return [...flow.variables].flatMap((history) => {
            const aliases = aliasesOf(history);
            const writes = aliases.flatMap((each) => each.writes).filter((write) => growsIn(write, loop, flow));
            const [first] = writes.sort((a, b) => a.site.at - b.site.at);
            if (!first || !outlivesAStep(history, loop) || aliases.some((each) => isTrimmed(each, loop))) return [];
            const grown = first.site.is('call') ? first.site.receiver : first.site.child(0);
            return {
              at: first.site,
              message: `${code(grown)} grows at every step and is sent whole, so a long run outgrows the model's window.`,
              related: [call],
            };
          });
        }),
    ),
};

/** `turns[-8:]` or `turns[start:]`, but not `turns[1:]`. */
function isWindow(node: Node): boolean {
  if (node.is('call')) return COUNTS_TOKENS.test(pathOf(node.child(0))) && node.targets.length === 0;
  if (!node.is('slice')) return false;
  const [from, to] = [node.child(1), node.child(2)];
  return (!from.is('nothing') && (numberOf(from) ?? -1) < 0) || (!to.is('nothing') && (numberOf(to) ?? 1) > 0);
}

function aliasesOf(variable: Variable): Variable[] {
  const aliases = new Set([variable]);
  for (const each of aliases)
    if (aliases.size < 40) for (const { parameter } of fillersOf(each)) aliases.add(parameter);
  return [...aliases];
}

function growsIn({ how, site, value }: Write, { node, scopes }: AgentLoop, flow: Flow): boolean {
  return (
    how === 'grow' &&
    (node.holds(site) || scopes.has(site.scope)) &&
    !value.is('number') &&
    flow.nodes.includes(value) &&
    (value.children.some(({ label }) => label === 'role') ||
      sourcesOf(value, { most: 300 }).has('model', 'picture', 'page', 'query'))
  );
}

function outlivesAStep({ scope, writes, uses }: Variable, { node, scopes }: AgentLoop): boolean {
  const isRenewed = writes.some(
    ({ how, site }) =>
      how === 'replace' &&
      (node.holds(site) || (scopes.has(site.scope) && !/^(__init__|constructor)$/.test(site.scope.name))),
  );
  return !isRenewed && (!scope || !scopes.has(scope)) && uses.some((use) => node.holds(use) || scopes.has(use.scope));
}

function isTrimmed({ uses, writes }: Variable, { node, scopes }: AgentLoop): boolean {
  if (writes.some(({ value }) => value.all.some(({ label }) => label === 'maxlen'))) return true;
  return uses
    .filter((use) => node.holds(use) || scopes.has(use.scope))
    .some((use) =>
      use.above.slice(0, 3).some((each) => {
        const isOfIt = each.child(0).holds(use);
        const isCut = each.is('assign') && isOfIt && each.child(0).is('slice');
        const isMeasured = each.is('call') && !isOfIt && COUNTS_TOKENS.test(pathOf(each.child(0)));
        return isCut || isMeasured || (each.is('op', 'delete') && isOfIt) || (SHORTENS.test(each.callee) && isOfIt);
      }),
    );
}
