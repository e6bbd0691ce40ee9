// What each function does to the model and the screen, itself or through the functions that it calls.
import type { Node } from '../syntax/node.ts';
import { ACTS, effectOf, isDriver, LOOKS, ofCommand, sends, type Effect } from './apis.ts';
import type { Scope, SourceFile } from './scope.ts';

/** Guessed calls make a longer chain meaningless. */
const FARTHEST = 8;
const REGISTERS_TOOL = /^(tool|action|function_tool|registerTool|addTool|add_tool|call_tool|setRequestHandler)$/;

export function markEffects(files: readonly SourceFile[]): void {
  const drives = files.some(({ libraries }) => libraries.some(isDriver));
  const scopes = files.flatMap((file) => file.scopes);
  const senders = new Set(scopes.filter((scope) => scope.nodes.some(sends)));
  for (const file of files) {
    const importsDriver = file.libraries.some(isDriver);
    for (const node of file.nodes) {
      const isOwn = node.targets.length > 0;
      const isGuess = isOwn && node.isGuess;
      const found =
        isOwn && !isGuess ? undefined : effectOf(node, importsDriver || (!isOwn && (drives || isHandedIn(node))));
      // A command is known where its words are, though a helper may send it.
      node.effect =
        found ?? (node.is('call') && node.targets.some((target) => senders.has(target)) ? ofCommand(node) : undefined);
      if (found && isGuess) unlink(node);
    }
  }
  for (const scope of scopes) scope.isTool = isTool(scope);
  spread(scopes.flatMap(({ nodes }) => nodes.filter(({ effect }) => effect)));
  // A loop that looks until the screen is as it wants is a wait of the program's own making.
  const polls = scopes.flatMap(({ nodes }) => nodes.filter(isPoll));
  for (const loop of polls) loop.effect = 'settle';
  spread(polls);
}

/** Whether a node has one of the effects, or calls something that gets to one within `depth` calls. */
export function does(node: Node, effects: readonly Effect[], depth = FARTHEST): boolean {
  if (node.effect && effects.includes(node.effect)) return true;
  return node.targets.some(({ reaches }) => effects.some((effect) => (reaches.get(effect) ?? Infinity) < depth));
}

export function doesWithin(node: Node, effects: readonly Effect[], depth = FARTHEST): boolean {
  return node.all.some((each) => does(each, effects, depth));
}

/** The functions that some nodes call, nearest first. */
export function calledFrom(nodes: readonly Node[], depth = FARTHEST): Scope[] {
  const found = new Map<Scope, number>(nodes.flatMap(({ targets }) => targets.map((target) => [target, 1] as const)));
  for (const [scope, distance] of found) {
    if (distance >= depth) break;
    for (const { targets } of scope.nodes)
      for (const target of targets) if (!found.has(target)) found.set(target, distance + 1);
  }
  return [...found.keys()];
}

/** A node, what is below it, and all that they call. */
export function nodesRunBy(node: Node, depth = FARTHEST): Node[] {
  const own = node.all;
  return [...own, ...calledFrom(own, depth).flatMap(({ nodes }) => nodes)];
}

/** With no driver imported, a file's `page` may still be one that a caller hands it. */
function isHandedIn({ receiver }: Node): boolean {
  let root = receiver;
  while (root.is('call') || root.is('index') || (root.is('member') && !root.variable)) root = root.child(0);
  return root.variable?.parameter !== undefined;
}

function unlink(call: Node): void {
  for (const target of call.targets) target.sites = target.sites.filter((site) => site !== call);
  call.targets = [];
}

function spread(sources: Node[]): void {
  const queue = sources.map(({ scope, effect }) => ({ scope, effect: effect as Effect, distance: 0 }));
  for (const { scope, effect, distance } of queue) {
    if ((scope.reaches.get(effect) ?? Infinity) <= distance) continue;
    scope.reaches.set(effect, distance);
    if (distance < FARTHEST)
      for (const site of scope.sites) queue.push({ scope: site.scope, effect, distance: distance + 1 });
  }
}

function isPoll(node: Node): boolean {
  if (!node.is('loop') || doesWithin(node, ['model', ...ACTS], 4)) return false;
  const canLeave = !node.child(0).is('assign') || node.all.some((each) => each.is('break') || each.is('return'));
  const compares = node.all.some(
    (each) => each.is('op', '==', '!=') || each.callee === 'equals' || does(each, ['digest'], 2),
  );
  return (
    canLeave &&
    doesWithin(node, LOOKS, 3) &&
    (compares || doesWithin(node, ['sleep'], 2)) &&
    !node.all.some((each) => each.is('try'))
  );
}

function isTool({ node, sites }: Scope): boolean {
  const registers = (each: Node): boolean => REGISTERS_TOOL.test(each.callee || each.name);
  if (node.children.some((child) => child.label === '@' && registers(child))) return true;
  return [node, ...sites].some(({ parent, kind }) => {
    if (!parent || kind === 'call') return false;
    if (parent.is('call') && registers(parent)) return true;
    const described = (each: Node): boolean =>
      each.label === 'description' || (each.is('record') && each.children.some(({ label }) => label === 'description'));
    return (
      (parent.is('record') || parent.is('call')) &&
      parent.children.some(described) &&
      parent.children.some(({ label }) => /^(name|id|parameters|inputSchema|schema)$/.test(label ?? ''))
    );
  });
}
