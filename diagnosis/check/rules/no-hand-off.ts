import type { AgentLoop, Program } from '../program/program.ts';
import type { SourceFile } from '../program/scope.ts';
import type { Node } from '../syntax/node.ts';
import type { Rule } from './rule.ts';

const CHECKPOINT = /captcha|two.factor|\b2fa\b|one.time (code|password)|verify (that )?you are (a )?human|验证码/i;
const TO_A_PERSON =
  /take.?over|hand.?(off|over)\b|(call|ask|request|notify)_?(the_)?(user|human)|human.in.the.loop|(need|wait)\w*[_ ](for[_ ])?(a )?(human|user)|pending_safety_checks|require_confirmation/i;

export const noHandOff: Rule = {
  id: 'no-hand-off',
  pattern: 'escalation-boundary-failure',
  contract: 'A CAPTCHA, a second factor or a consent step must go to a person.',
  missingGuard: 'Recognise such screens, or give the model an action that pauses the run and asks the user.',
  example: {
    language: 'python',
    defect: `
def run(page, client):
    for _ in range(50):
        reply = client.chat.completions.create(messages=[page.content()[:8000]])
        page.click(reply.choices[0].message.content)`,
    guard: `
def run(page, client):
    for _ in range(50):
        if page.query_selector("iframe[src*=captcha]"):
            return "This needs a person."
        reply = client.chat.completions.create(messages=[page.content()[:8000]])
        page.click(reply.choices[0].message.content)`,
  },
  find: (program) =>
    program.loops
      .filter(
        (loop) =>
          !canHandOff(loop) &&
          !program.prompts.some(
            (prompt) => TO_A_PERSON.test(prompt.text) && program.packageOf(prompt) === loop.node.scope.file.home,
          ),
      )
      .map(({ node }) => ({
        at: node,
        message:
          'The loop can neither recognise a CAPTCHA or a sign-in code nor ask a person, so it works at one until its steps run out.',
      })),
};

export function anyCanHandOff({ loops }: Program): boolean {
  return loops.some(({ nodes }) =>
    nodes.some(
      (node) => node.effect === 'person' || (node.is('text') && node.name.length < 200 && CHECKPOINT.test(node.name)),
    ),
  );
}

function canHandOff({ nodes }: AgentLoop): boolean {
  if (nodes.some(({ effect }) => effect === 'person')) return true;
  // Its prompts, tools and constants may stand at the top of its files, or of those that they import.
  const files = new Set<SourceFile>(nodes.map(({ scope }) => scope.file));
  const near = new Set([...files].flatMap((file) => [file, ...file.imports]));
  const declared = [...near].flatMap(({ scopes }) => scopes.filter((scope) => !scope.outer || scope.isTool));
  const speaks = (node: Node): boolean =>
    (node.is('text') || node.is('member') || node.is('function')) &&
    (CHECKPOINT.test(node.name) || TO_A_PERSON.test(node.name));
  return (
    nodes.some(speaks) ||
    declared.some(
      (scope) =>
        scope.nodes.some((node) => speaks(node) && !node.is('function')) || (scope.isTool && speaks(scope.node)),
    )
  );
}
