import { calledFrom } from '../program/effects.ts';
import { sourcesOf } from '../program/flow.ts';
import type { Scope } from '../program/scope.ts';
import { fieldName, type Node } from '../syntax/node.ts';
import type { Rule } from './rule.ts';

const KEPT_FOR = /^(clickable|focusable|text|content-desc|contentDescription|label|hint)$/;
const OTHER_CONTROLS = /checkable|checked|scrollable|CheckBox|Switch/;

export const filteredTree: Rule = {
  id: 'filtered-tree',
  pattern: 'state-exposure-gap',
  contract: "The model's list of a phone's elements must hold every control, and its state.",
  missingGuard: 'Keep checkable and scrollable nodes too, with or without a label.',
  example: {
    language: 'python',
    defect: `
def elements(dump):
    kept = []
    for node in dump.iter():
        if node.get("text") or node.get("content-desc"):
            kept.append(node.get("bounds"))
    return kept`,
    guard: `
def elements(dump):
    kept = []
    for node in dump.iter():
        if node.get("text") or node.get("content-desc") or node.get("checkable") == "true":
            kept.append(node.get("bounds"))
    return kept`,
  },
  find: (program) =>
    program.files
      .flatMap(({ scopes }) => scopes)
      .filter(
        (scope) =>
          scope.nodes.some((node) => fieldName(node) === 'bounds') &&
          scope.nodes.some((node) => /^(append|push)$/.test(node.callee)),
      )
      .flatMap((scope) => {
        const filters = scope.nodes.filter(
          (node) => node.is('if') && decidesListing(node) && wordsIn(node.child(0)).some((word) => KEPT_FOR.test(word)),
        );
        const [first] = filters;
        if (!first || mentionsOthers(scope, filters)) return [];
        const words = [
          ...new Set(filters.flatMap((each) => wordsIn(each.child(0)).filter((word) => KEPT_FOR.test(word)))),
        ];
        return {
          at: first.child(0),
          message: `Nodes are listed only by ${words.join(' or ')}, so a bare checkbox, a tick or a scrolling list is never shown.`,
        };
      }),
};

function decidesListing(branch: Node): boolean {
  return branch.child(1).all.some((node) => /^(append|push)$/.test(node.callee) || node.is('continue'));
}

function wordsIn(test: Node): string[] {
  const leaves = test.all.filter((node) => node.is('name') || node.is('text') || node.is('member'));
  const passed = sourcesOf(
    leaves.filter((node) => node.variable?.parameter && node.parent?.is('index') && node.parent.child(1) === node),
    { most: 30 },
  ).nodes;
  return [...leaves, ...passed].flatMap((node) => (node.is('name') ? [] : node.name));
}

function mentionsOthers(scope: Scope, filters: Node[]): boolean {
  const nodes = [scope, ...calledFrom(scope.nodes, 2)].flatMap((each) => each.nodes);
  return [
    ...nodes.map((node) => (node.is('name') ? '' : node.name)),
    ...filters.flatMap((each) => wordsIn(each.child(0))),
  ].some((word) => OTHER_CONTROLS.test(word));
}
