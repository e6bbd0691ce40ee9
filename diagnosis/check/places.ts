// From a node to what a report says of its place.
import type { Place } from '../../core/defects.ts';
import { countUpTo } from '../../core/steps.ts';
import { choiceIn } from './program/guards.ts';
import { nameOf, type Scope } from './program/scope.ts';
import type { Passage } from './rules/rule.ts';
import { Node } from './syntax/node.ts';

const MOST_TOOLS = 20;
const lineStarts = new WeakMap<object, number[]>();

export function placeOf(at: Node | Passage): Place {
  const file = at instanceof Node ? at.scope.file : at.file;
  const starts = lineStarts.get(file) ?? [0, ...[...file.text.matchAll(/\n/g)].map(({ index }) => index + 1)];
  lineStarts.set(file, starts);
  const [line, column] = positionOf(at.start, starts);
  // A loop, a branch or a handler is shown by its first line.
  const isCompound = at instanceof Node && (at.is('loop') || at.is('catch') || at.is('block') || at.is('function'));
  const firstLine = file.text.slice(at.start, Math.min(at.end, starts[line] ?? Infinity)).trimEnd();
  const [endLine, endColumn] = positionOf(isCompound ? at.start + firstLine.length : at.end, starts);
  const name = at instanceof Node ? nameOf(at.scope) : '';
  return { file: file.path, line, column, endLine, endColumn, ...(name && { function: name }) };
}

/** The actions and tools that lead to a node: the words of the branches above it, and the names of its tool functions. */
export function toolsOf(node: Node): string[] {
  const names = new Set<string>();
  const seen = new Set<Scope>();
  const queue = [{ site: node, depth: 0 }];
  for (const { site, depth } of queue) {
    const branches = site.above.filter((each) => each.is('if') && each.child(1).holds(site));
    const words = branches.flatMap((each) => choiceIn(each.child(0))?.words ?? []);
    const { scope } = site;
    const keys = [scope.node, ...scope.sites].flatMap((each) => (each.parent?.is('record') ? (each.label ?? []) : []));
    const registered = scope.isTool
      ? (scope.node.parent?.children ?? []).filter((each) => each.is('text') && /^[\w-]+$/.test(each.name))
      : [];
    const own = [
      ...words,
      ...registered.map(({ name }) => name),
      ...keys,
      ...(scope.isTool && scope.name ? [scope.name] : []),
    ];
    for (const name of own) names.add(name);
    if (own.length > 0 || depth >= 4 || seen.has(scope)) continue;
    seen.add(scope);
    queue.push(...scope.sites.map((caller) => ({ site: caller, depth: depth + 1 })));
  }
  return [...names].slice(0, MOST_TOOLS);
}

function positionOf(offset: number, starts: number[]): [number, number] {
  const line = countUpTo(starts, offset, (start) => start);
  return [line, offset - (starts[line - 1] ?? 0) + 1];
}
