import { sourcesOf } from '../program/flow.ts';
import { testsOf } from '../program/inputs.ts';
import { pathOf } from '../program/paths.ts';
import type { Node } from '../syntax/node.ts';
import type { Rule } from './rule.ts';

const BOUNDS =
  /truncat|shorten|tiktoken|tokenizer|splitter|\.(resize|thumbnail|find_?all|select|xpath|search|match|test|includes)$/i;

export const unboundedPage: Rule = {
  id: 'unbounded-page',
  pattern: 'context-budget-overflow',
  contract: 'What is read from a screen must have a size limit before a model gets it.',
  missingGuard: 'Cut it to a budget, and say that there is more.',
  example: {
    language: 'python',
    defect: `
def step(page, client):
    client.chat.completions.create(messages=[page.content()])`,
    guard: `
def step(page, client):
    client.chat.completions.create(messages=[page.content()[:20_000]])`,
  },
  find(program) {
    const tools = program.files.flatMap(({ scopes }) => scopes.filter(({ isTool }) => isTool));
    const sinks = [
      ...program.sites('model').map((sink) => ({ sink, values: sink.args })),
      ...tools.flatMap(({ returns }) => returns.map((sink) => ({ sink, values: sink.children }))),
    ];
    return sinks.flatMap(({ sink, values }) => {
      const flow = sourcesOf(values, { stopAt: isBound, asValue: false });
      const isMeasured = (node: Node): boolean =>
        testsOf(node.variable?.uses ?? []).some((test) =>
          test.child(0).all.some((each) => each.callee === 'len' || each.is('member', 'length')),
        );
      return flow.nodes
        .filter((node) => isWhole(node) && !flow.wayFrom(node).some(isMeasured))
        .map((at) => ({
          at,
          message: `The whole ${at.effect === 'picture' ? 'height of the page' : 'page'} goes to the model, however large it is.`,
          related: [sink],
        }));
    });
  },
};

function isBound(node: Node): boolean {
  return node.is('slice') || (node.is('call') && node.targets.length === 0 && BOUNDS.test(pathOf(node.child(0))));
}

function isWhole(node: Node): boolean {
  // A command that dumps a tree returns only its status.
  if (node.effect === 'page') return node.targets.length === 0;
  const fullPage =
    node.effect === 'picture' ? node.all.find(({ label }) => /^full_?page$/i.test(label ?? '')) : undefined;
  return fullPage !== undefined && (fullPage.is('constant', 'true') || sourcesOf(fullPage).fromTool);
}
