// What a call is to a reader of a library's manual, whatever the program has named its variables.
import { HOLE, type Node } from '../syntax/node.ts';

const MOST_HOPS = 5;
const LONGEST = 20_000;

/**
 * `client.chat.create`, after `client = OpenAI()`, is `openai.OpenAI().chat.create`. A value that cannot be traced is
 * `_`, and a built-in keeps its name.
 */
export function pathOf(node: Node, hops = 0): string {
  const { variable } = node;
  if (variable?.imported && !variable.module) {
    const { module, name } = variable.imported;
    return (name === '*' || name === 'default' ? module : `${module}.${name}`).replace(/^node:/, '');
  }
  if (variable) {
    const write = variable.writes.find(({ how, value }) => how === 'replace' && !value.is('constant'));
    const path = write && hops < MOST_HOPS ? pathOf(write.value, hops + 1) : '_';
    if (write?.taken) return `${path}.${write.taken}`;
    return path === '_' && node.is('member') ? `_.${node.name}` : path;
  }
  if (node.is('name')) return node.name;
  if (node.is('member')) return `${pathOf(node.child(0), hops)}.${node.name}`;
  if (node.callee === 'promisify') return pathOf(node.child(1), hops);
  return node.is('call') ? `${pathOf(node.child(0), hops)}()` : '_';
}

/** Its path, if it is a library's or a built-in's. */
export function libraryPathOf(node: Node): string | undefined {
  const path = pathOf(node);
  return /^(_|this|super|getattr)\b/.test(path) ? undefined : path;
}

/** The characters of a text or of a command's words, with HOLE where a value goes. */
export function wordsOf(node: Node, hops = 0): string {
  const of = (nodes: Node[], gap: string, further = 0): string =>
    nodes
      .map((each) => wordsOf(each, hops + further))
      .join(gap)
      .slice(0, LONGEST);
  if (hops > 3) return HOLE;
  if (node.variable) {
    const writes = node.variable.writes.filter(({ site, taken }) => !taken && !site.is('parameter'));
    // Of several commands that one variable holds in turn, the call has the last.
    const earlier = writes.filter(({ site }) => site.scope === node.scope && site.last < node.at);
    const from = earlier.findLastIndex(({ how }) => how === 'replace');
    const values = (from < 0 ? writes.slice(0, 3) : earlier.slice(from)).map(({ value }) => value);
    return values.length > 0 ? of(values, ' ', 1) : HOLE;
  }
  switch (node.kind) {
    case 'text':
      return node.name
        .split(HOLE)
        .map((part, index) => (index === 0 ? '' : wordsOf(node.child(index - 1), hops + 1)) + part)
        .join('');
    case 'number':
      return node.name;
    case 'list':
    case 'record':
      return of(node.children.slice(0, 40), ' ');
    case 'op':
      return node.is('op', '?')
        ? of(node.children.slice(1), ' ')
        : node.is('op', '+', '%', 'or', '...')
          ? of(node.children, ' ')
          : HOLE;
    case 'call':
      return `${of([...(node.receiver.is('text') ? [node.receiver] : []), ...node.args.slice(0, 6)], ' ', 1)} ${HOLE}`;
    default:
      return HOLE;
  }
}

/** The number that a literal or a constant holds. */
export function numberOf(node: Node, hops = 0): number | undefined {
  if (node.is('number')) return Number(node.name);
  if (hops > MOST_HOPS) return undefined;
  if (node.is('op', '-', '*')) {
    const [a, b] = node.children.map((each) => numberOf(each, hops + 1));
    if (node.children.length === 1) return a === undefined ? undefined : -a;
    return a === undefined || b === undefined ? undefined : node.name === '*' ? a * b : a - b;
  }
  const [only, other] = node.variable?.writes ?? [];
  return only && !other && !node.variable?.parameter && only.site.name !== 'in' && only.how === 'replace'
    ? numberOf(only.value, hops + 1)
    : undefined;
}
