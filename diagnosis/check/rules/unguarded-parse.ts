import { sourcesOf } from '../program/flow.ts';
import { onEveryWay, triesAround } from '../program/guards.ts';
import { parsesReply } from '../program/replies.ts';
import type { Node } from '../syntax/node.ts';
import { code, type Rule } from './rule.ts';

const HOLDS_TO_SCHEMA = /^(response_?format|response_?(json_?)?schema|strict)$/i;

export const unguardedParse: Rule = {
  id: 'unguarded-parse',
  pattern: 'tool-schema-mismatch',
  contract: 'A reply that does not parse must not end the run.',
  missingGuard: 'Strip fences, validate, and on an error ask the model again with the reason.',
  example: {
    language: 'python',
    defect: `
def decide(client, messages):
    reply = client.chat.completions.create(messages=messages)
    return json.loads(reply.choices[0].message.content)`,
    guard: `
def decide(client, messages):
    for _ in range(3):
        reply = client.chat.completions.create(messages=messages)
        try:
            return json.loads(reply.choices[0].message.content)
        except ValueError as error:
            messages.append(f"That was not JSON: {error}")`,
  },
  find: (program) =>
    [
      ...program.sites('parse'),
      ...program.every('index'),
      ...program.every('call').filter(({ callee }) => callee.startsWith('group')),
    ]
      .filter(
        (node) =>
          parsesReply(node) &&
          (program.loops.length === 0 || program.loopsOf(node).length > 0) &&
          !isCaught(node) &&
          !isHeldToSchema(node),
      )
      .map((at) => ({ at, message: `${code(at)} throws on a fenced, cut or chatty reply, and nothing catches it.` })),
};

function isCaught(site: Node): boolean {
  const covered = (place: Node): boolean =>
    triesAround(place).length > 0 || place.above.some((each) => each.callee === 'catch');
  const retried = (place: Node): boolean =>
    place.scope.node.children.some((each) => each.label === '@' && /retry|backoff/.test(each.source));
  return onEveryWay(
    site,
    (place) => covered(place) || retried(place),
    (node) => node.is('catch'),
  );
}

function isHeldToSchema(site: Node): boolean {
  const calls = sourcesOf(site, { most: 400 }).nodes.filter(({ effect }) => effect === 'model');
  return calls.every((call) => call.all.some(({ label }) => HOLDS_TO_SCHEMA.test(label ?? '')));
}
