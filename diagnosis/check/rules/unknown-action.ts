import { ACTS } from '../program/apis.ts';
import { doesWithin, nodesRunBy } from '../program/effects.ts';
import { sourcesOf } from '../program/flow.ts';
import { choiceIn, isGuardedBefore, leaves } from '../program/guards.ts';
import { passesOn, tellsTheModel, throws } from '../program/handlers.ts';
import type { Program } from '../program/program.ts';
import type { Node } from '../syntax/node.ts';
import type { Rule } from './rule.ts';

const VALIDATES = /^(model_validate\w*|parse_obj|safeParse|validate)$/;

export const unknownAction: Rule = {
  id: 'unknown-action',
  pattern: 'tool-schema-mismatch',
  contract: 'An action that no tool has must be reported to the model.',
  missingGuard: 'End the choice with an error that names the known actions, and send it to the model.',
  example: {
    language: 'python',
    defect: `
def act(page, action):
    if action["type"] == "click":
        page.click(action["selector"])
    elif action["type"] == "open":
        page.goto(action["url"])`,
    guard: `
def act(page, action):
    if action["type"] == "click":
        page.click(action["selector"])
    elif action["type"] == "open":
        page.goto(action["url"])
    else:
        return f"Unknown action {action['type']}. Use click or open."`,
  },
  find: (program) =>
    program.every('if').flatMap((first) => {
      const subject = choiceIn(first.child(0))?.subject;
      const isLink = (node: Node | undefined): boolean =>
        node?.is('if') === true && choiceIn(node.child(0))?.subject.source === subject?.source;
      if (!subject || (isLink(first.parent) && first.parent?.child(2) === first)) return [];
      const siblings = first.parent?.is('block') ? first.parent.children : [first];
      if (isLink(siblings[siblings.indexOf(first) - 1])) return [];
      const branches: Node[] = [];
      let rest = first;
      for (const statement of siblings.slice(siblings.indexOf(first))) {
        if (!isLink(statement)) break;
        for (rest = statement; isLink(rest); rest = rest.child(2)) branches.push(rest.child(1));
      }
      const kinds = ACTS.filter((effect) => branches.some((each) => doesWithin(each, [effect], 4)));
      if (
        branches.filter((each) => doesWithin(each, ACTS, 4)).length < 2 ||
        kinds.length < 2 ||
        !sourcesOf(subject).isGiven
      )
        return [];
      const following = branches.every(leaves) ? siblings.filter((each) => each.at > first.at && !isLink(each)) : [];
      if (
        [rest, ...following].some((each) => isAnswered(each, program)) ||
        isGuardedBefore(first, (node) => validates(node, subject))
      )
        return [];
      const ends = rest.all.some((each) => each.is('break') || each.is('return'));
      return {
        at: rest.is('nothing') ? first.child(0) : rest,
        message: `An action that is not among these ${ends ? 'ends the work' : 'does nothing'}, and the model is not told.`,
      };
    }),
};

function isAnswered(block: Node, program: Program): boolean {
  if (block.is('nothing')) return false;
  const helpers = block.all.flatMap(({ targets }) => targets.map(({ node }) => node));
  return (
    [block, ...helpers].some(throws) ||
    passesOn(block) ||
    doesWithin(block, ACTS, 4) ||
    tellsTheModel(block, program.sites('model'))
  );
}

function validates(node: Node, subject: Node): boolean {
  const isListed = (each: Node): boolean =>
    each.is('op', 'not in') || (each.is('op', 'not') && /^(includes|has)$/.test(each.child(0).callee));
  const { variables } = sourcesOf(subject, { most: 20 });
  const isOfIt = node.all.some(({ variable }) => variable !== undefined && variables.has(variable));
  const helps =
    node.is('call') &&
    node.targets.length > 0 &&
    node.parent?.is('block') === true &&
    nodesRunBy(node, 1).some(isListed);
  return (
    isOfIt &&
    (VALIDATES.test(node.callee) ||
      (isListed(node) && node.all.some((each) => each.source === subject.source)) ||
      helps)
  );
}
