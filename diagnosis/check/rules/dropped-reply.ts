import { nodesRunBy } from '../program/effects.ts';
import { sourcesOf } from '../program/flow.ts';
import { finishes, handlersOf, passesOn, tellsTheModel, throws } from '../program/handlers.ts';
import type { Program } from '../program/program.ts';
import { parsesReply } from '../program/replies.ts';
import type { Node } from '../syntax/node.ts';
import type { Rule } from './rule.ts';

export const droppedReply: Rule = {
  id: 'dropped-reply',
  pattern: 'tool-schema-mismatch',
  contract: 'The model must be told when its reply could not be read.',
  missingGuard: 'Send the parse error back and ask again, a few times. Then fail as an error, never as a finish.',
  example: {
    language: 'python',
    defect: `
def decide(client, messages):
    reply = client.chat.completions.create(messages=messages)
    try:
        return json.loads(reply.choices[0].message.content)
    except ValueError:
        return {"action": "finish"}`,
    guard: `
def decide(client, messages, tries=3):
    reply = client.chat.completions.create(messages=messages)
    try:
        return json.loads(reply.choices[0].message.content)
    except ValueError as error:
        if tries == 0:
            raise
        return decide(client, [*messages, f"That was not JSON: {error}"], tries - 1)`,
  },
  find: (program) =>
    handlersOf(program).flatMap(({ handler, covered }) => {
      if (throws(handler) || !isOfAnAgent(handler, program) || !isAboutParsing(covered)) return [];
      if (finishes(handler))
        return {
          at: handler,
          message: 'A reply that does not parse becomes "finish", so the run ends as if the task were done.',
        };
      const calls = program.sites('model');
      const triesAnother = covered.scope.nodes.some((node) => node.at > covered.last && parsesReply(node));
      if (triesAnother || tellsTheModel(handler, calls) || isAnsweredByCallers(handler, calls)) return [];
      return { at: handler, message: 'A reply that does not parse is dropped, and the model is never told why.' };
    }),
};

/** The `try` is round the parsing, and not round the whole step. */
function isAboutParsing(covered: Node): boolean {
  const nodes = nodesRunBy(covered, 3);
  if (nodes.some(({ effect }) => effect === 'click' || effect === 'press')) return false;
  const isUncaught = (node: Node): boolean => {
    const inner = node.above.find((each) => each.is('try') && each.child(0).holds(node));
    return (
      !inner || inner.child(0) === covered || inner.child(0).holds(covered) || inner.children.slice(1).some(throws)
    );
  };
  const isParser = (call: Node): boolean =>
    call.targets.some(
      (target) =>
        target.reaches.size === 0 &&
        nodesRunBy(target.node, 2).filter((each) => /^(match|exec|split)$/.test(each.callee)).length > 2,
    );
  const handsOver = (node: Node): boolean =>
    node.is('call') && isParser(node) && sourcesOf(node.args, { most: 100 }).has('model');
  return nodes.some((node) => isUncaught(node) && parsesReply(node)) || covered.all.some(handsOver);
}

function isOfAnAgent(handler: Node, program: Program): boolean {
  return (
    program.loopsOf(handler).length > 0 ||
    (program.loops.length === 0 &&
      !passesOn(handler) &&
      (finishes(handler) || handler.all.some((each) => each.is('return'))))
  );
}

/** A handler may return a marker, at which a caller asks again. */
function isAnsweredByCallers({ scope }: Node, calls: Node[]): boolean {
  const answers = (site: Node): boolean =>
    site.scope.nodes.some((node) => {
      if (
        !node.is('if') ||
        node.at < site.at ||
        node.child(0).all.some((each) => each.is('text') && !/error|invalid|fail/i.test(each.name))
      )
        return false;
      const asksResult = node
        .child(0)
        .all.some((each) => each.is('name') && sourcesOf(each, { most: 8, local: true }).nodes.includes(site));
      return asksResult && tellsTheModel(node.child(1), calls);
    });
  return scope.sites.length > 0 && scope.sites.every(answers);
}
