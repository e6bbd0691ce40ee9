// What the code does about an error or a bad value, once it has one.
import { isLiteral, type Node } from '../syntax/node.ts';
import { ACTS, LOOKS } from './apis.ts';
import { does } from './effects.ts';
import { sourcesOf } from './flow.ts';
import { pathOf } from './paths.ts';
import type { Program } from './program.ts';

const LOGS = /^(print\w*|\w*print|log|debug|info|warn|warning|error|exception|trace|echo|print_exc)$/;
const FINISHING = /^(finish(ed)?|done|complete[d]?|success|task_complete|terminate)$/i;
const FAILING = /\b(error|fail(ed|ure)?|unknown|unsupported|invalid|not found|could not|cannot|timed out)\b/i;

export function isLogged(node: Node): boolean {
  return [node, ...node.above].some((each) => each.is('call') && LOGS.test(each.callee));
}

/** Its nodes, less those that only go to a log. */
export function deedsOf(block: Node): Node[] {
  return block.all.filter((node) => !isLogged(node));
}

export function throws(block: Node): boolean {
  return block.all.some(
    (node) =>
      node.is('throw') ||
      /^(sys\.exit|process\.exit|exit|Promise\.reject)$/.test(node.is('call') ? pathOf(node.child(0)) : ''),
  );
}

export function triesAgain(block: Node): boolean {
  return block.all.some((node) => node.targets.includes(block.scope) || does(node, ['model', ...ACTS, ...LOOKS], 4));
}

/** It makes the action that ends a run in good order. */
export function finishes(block: Node): boolean {
  const says = (node: Node): boolean =>
    node.is('text') && FINISHING.test(node.name) && !node.parent?.is('op', '==', '!=') && !node.parent?.is('index');
  const isMaker = (nodes: Node[]): boolean => nodes.length < 40 && nodes.some(says);
  return deedsOf(block).some(
    (node) => says(node) || (node.is('call') && node.targets.some(({ nodes }) => isMaker(nodes))),
  );
}

/** It hands on the error, or words that say that there was one. */
export function passesOn(block: Node): boolean {
  const binding = block.is('function') ? block.child(0).child(0) : block.child(0);
  const caught = block.is('block') ? undefined : binding.variable;
  return deedsOf(block).some((node) => {
    if (caught && node.variable === caught)
      return node !== binding && !node.above.some((each) => each.is('if') && each.child(0).holds(node));
    if (node.is('text'))
      return FAILING.test(node.name) && !node.above.some((each) => each.is('if') && each.child(0).holds(node));
    return /^(is_?error|error|success|ok|status)$/i.test(node.label ?? '');
  });
}

/** It adds to what a model is later sent. */
export function tellsTheModel(block: Node, modelCalls: readonly Node[]): boolean {
  const deeds = deedsOf(block);
  if (deeds.some((node) => does(node, ['model'], 4))) return true;
  const near = [...deeds, ...deeds.flatMap(({ targets }) => targets.flatMap(({ nodes }) => nodes))];
  const values = new Set(
    near.filter(({ parent }) => parent?.is('assign') || parent?.is('call') || parent?.is('return')),
  );
  return modelCalls.some((call) =>
    call.args.some((each) => sourcesOf(each).nodes.some((node) => values.has(node) && isWordy(node))),
  );
}

/** More than a marker such as `"ERROR"`. */
function isWordy(value: Node): boolean {
  return value.all.some(
    (node) => (node.is('text') && node.name.includes(' ')) || node.variable?.uses[0]?.parent?.is('catch'),
  );
}

/** `None`, `False`, `""`, `[]` */
export function isEmpty(node: Node): boolean {
  if (node.is('list') || node.is('record')) return node.children.length === 0;
  return node.is('nothing') || node.is('constant', 'null', 'false') || (isLiteral(node) && node.name === '');
}

/** Whether a call's result is thrown away. */
export function isDiscarded({ parent }: Node): boolean {
  return parent?.is('block') === true;
}

/** Whether a handler catches more than a missing library or a bad number. */
export function catchesFaults({ name }: Node): boolean {
  return (
    name === '' ||
    /\b(Base)?Exception\b|Timeout|Process|Connection|Request|OSError|WebDriver|Closed|\bError\b/.test(name)
  );
}

/** The `catch`es of the program, and the callbacks of its `.catch(…)`s, each with the code that it covers. */
export function handlersOf(program: Program): { handler: Node; covered: Node }[] {
  const callbacks = program.every('call').filter((call) => call.callee === 'catch' && call.child(1).is('function'));
  return [
    ...program.every('catch').map((handler) => ({ handler, covered: (handler.parent as Node).child(0) })),
    ...callbacks.map((call) => ({ handler: call.child(1), covered: call.receiver })),
  ];
}
