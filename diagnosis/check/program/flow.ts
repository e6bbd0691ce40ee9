// Where a value comes from: a walk back through assignments, fields, returns and arguments.
import { fieldName, type Node } from '../syntax/node.ts';
import { LOOKS, type Effect } from './apis.ts';
import type { Scope, Variable, Write } from './scope.ts';

export interface FlowOptions {
  /** How many nodes to visit, nearest first. */
  most?: number;
  /** Stop at a function, and leave out the keys that things are looked up by. */
  asValue?: boolean;
  /** Do not go on into the callers of the function that it starts in. */
  local?: boolean;
  stopAt?: (node: Node) => boolean;
}

/** The calls that the walk has gone down through, so that it comes back up the same way. */
interface Stack {
  call: Node;
  outer?: Stack;
}

interface Visit {
  node: Node;
  /** Only this field of the value is wanted. */
  field?: string;
  stack?: Stack;
}

const TESTS = new Set(['==', '!=', '<', '<=', '>', '>=', 'in', 'not in', 'not', 'typeof', 'instanceof']);
const SIZES = new Set(['len', 'length']);
const flows = new WeakMap<Node, Flow>();

export class Flow {
  /** Nearest first. */
  readonly nodes: Node[] = [];
  readonly variables = new Set<Variable>();
  /** It gets to a tool's parameter. */
  fromTool = false;
  /** It gets to a parameter of a function that nothing here calls. */
  fromOutside = false;
  private readonly next = new Map<Node, Node | undefined>();
  private readonly fieldsSeen = new Map<Node, Set<string | undefined>>();
  private readonly queue: Visit[] = [];
  private readonly options: FlowOptions;

  constructor(starts: Node[], options: FlowOptions) {
    this.options = options;
    for (const node of starts) this.add({ node }, undefined);
    let left = options.most ?? 1500;
    for (const visit of this.queue) {
      if (left-- === 0) break;
      if (!options.stopAt?.(visit.node)) for (const source of this.sources(visit)) this.add(source, visit.node);
    }
    this.queue.length = 0;
    this.fieldsSeen.clear();
  }

  has(...effects: Effect[]): boolean {
    return this.nodes.some(({ effect }) => effect !== undefined && effects.includes(effect));
  }

  /** The model chose it, as far as can be told. */
  get isGiven(): boolean {
    return this.fromTool || this.fromOutside || this.has('model');
  }

  /** The nodes that a source's value passes through, from that source on. */
  wayFrom(source: Node): Node[] {
    const way: Node[] = [];
    for (let node: Node | undefined = source; node; node = this.next.get(node)) way.push(node);
    return way;
  }

  private add(visit: Visit, user: Node | undefined): void {
    const { node, field } = visit;
    const seen = this.fieldsSeen.get(node) ?? new Set();
    if (node.is('nothing') || seen.has(field) || seen.has(undefined)) return;
    if (seen.size === 0) {
      this.nodes.push(node);
      this.next.set(node, user);
    }
    this.fieldsSeen.set(node, seen.add(field));
    this.queue.push(visit);
  }

  private sources(visit: Visit): Visit[] {
    const { node, field, stack } = visit;
    const whole = (nodes: Node[]): Visit[] => nodes.map((each) => ({ node: each, stack }));
    const same = (nodes: Node[]): Visit[] => nodes.map((each) => ({ node: each, field, stack }));
    if (node.variable) return this.ofVariable(node.variable, visit);
    if (node.effect === 'model' || (node.effect && LOOKS.includes(node.effect))) return [];
    if (SIZES.has(node.callee || node.name) && !node.is('text')) return [];
    const read = node.targets.length === 0 ? fieldName(node) : undefined;
    if (read !== undefined)
      return [
        { node: node.is('call') ? node.receiver : node.child(0), field: read, stack },
        ...whole(node.is('call') ? node.args.slice(1) : []),
      ];
    switch (node.kind) {
      case 'index':
        return [...same([node.child(0)]), ...whole(this.options.asValue ? [] : [node.child(1)])];
      case 'slice':
        return same([node.child(0)]);
      case 'call':
        return this.ofCall(visit);
      case 'member':
      case 'function':
        return this.options.asValue ? [] : node.targets.flatMap((target) => same(returnedBy(target)));
      case 'record':
        return field === undefined
          ? whole(node.children)
          : [
              ...whole(node.children.filter(({ label }) => label === field)),
              ...same(node.children.filter(({ label }) => label === undefined)),
            ];
      case 'assign':
        return same([node.child(1)]);
      case 'op':
        if (TESTS.has(node.name)) return [];
        return same(
          node.is('op', '?') ? node.children.slice(1) : node.is('op', 'each') ? node.children.slice(-1) : node.children,
        );
      case 'list':
        return same(node.children);
      default:
        return whole(node.children);
    }
  }

  private ofCall({ node, field, stack }: Visit): Visit[] {
    if (node.child(0).variable?.class) {
      const named = node.args.filter(({ label }) => label !== undefined && label === field);
      return (named.length > 0 ? named : node.args).map((each) => ({ node: each, stack }));
    }
    if (node.targets.length > 0)
      return node.targets
        .flatMap(returnedBy)
        .map((each) => ({ node: each, field, stack: { call: node, outer: stack } }));
    const args = this.options.asValue ? node.args.slice(1) : node.args;
    const isWrapper = (each: Node): boolean => each.is('function') || each.is('call');
    return [
      { node: node.receiver, stack },
      ...args.map((each) => ({ node: each, stack, field: isWrapper(each) ? field : undefined })),
    ];
  }

  private ofVariable(variable: Variable, { node, field, stack }: Visit): Visit[] {
    if (variable.instanceOf || variable.function || variable.class) return [];
    this.variables.add(variable);
    const wanted = (write: Write): boolean => field === undefined || write.field === undefined || write.field === field;
    const visitOf = (write: Write, at: Stack | undefined): Visit => ({
      node: write.value,
      field: write.taken ?? (write.field === undefined ? field : undefined),
      stack: at,
    });
    const { writes, replaced } = writesReaching(node, variable);
    const filled = fillersOf(variable).flatMap(({ call, parameter }) =>
      parameter.writes
        .filter((write) => write.how !== 'replace' && !write.site.child(0).is('name') && wanted(write))
        .map((write) => visitOf(write, { call, outer: stack })),
    );
    const passed =
      variable.parameter && !replaced
        ? this.ofParameter(variable.parameter.node, variable.parameter.taken ?? field, stack)
        : [];
    return [...writes.filter(wanted).map((write) => visitOf(write, variable.scope && stack)), ...filled, ...passed];
  }

  private ofParameter(parameter: Node, field: string | undefined, stack: Stack | undefined): Visit[] {
    const { scope } = parameter;
    const passedBy = (call: Node, at: Stack | undefined): Visit[] =>
      argumentsFor(parameter, call).map((node) => ({ node, field, stack: at }));
    if (stack?.call.targets.includes(scope)) return passedBy(stack.call, stack.outer);
    const taker = scope.node.parent;
    // The callback of `items.map(…)` is given the items.
    if (taker?.is('call') && !scope.isTool && taker.targets.length === 0)
      return scope.parameters[0] === parameter ? [{ node: taker.receiver, field, stack }] : [];
    if (this.options.local) return [];
    const calls = scope.sites.filter((site) => site.is('call'));
    this.fromTool ||= scope.isTool;
    this.fromOutside ||= calls.length === 0;
    return calls.flatMap((call) => passedBy(call, undefined));
  }
}

export function sourcesOf(value: Node | Node[], options?: FlowOptions): Flow {
  if (Array.isArray(value) || options) return new Flow([value].flat(), options ?? {});
  const flow = flows.get(value) ?? new Flow([value], {});
  flows.set(value, flow);
  return flow;
}

/** What a call passes for a parameter, or else the parameter's default. */
export function argumentsFor(parameter: Node, call: Node): Node[] {
  const index = parameter.scope.parameters.indexOf(parameter);
  const placed = call.args.filter(({ label }) => label === undefined);
  if (parameter.name === '...') return call.args.slice(index);
  const given =
    call.args.find(({ label }) => label === parameter.child(0).name) ??
    placed[index] ??
    placed.find((each) => each.is('op', '...'));
  return [given ?? parameter.child(1)];
}

/** The parameters that a variable is handed to, through which it may be changed. */
export function fillersOf(variable: Variable): { call: Node; parameter: Variable }[] {
  return variable.uses.slice(0, 50).flatMap((use) => {
    const call = use.parent;
    if (!call?.is('call')) return [];
    return call.targets.flatMap(({ parameters }) =>
      parameters.flatMap((each) => {
        const parameter = each.child(0).variable;
        return parameter && argumentsFor(each, call).includes(use) ? { call, parameter } : [];
      }),
    );
  });
}

function returnedBy({ returns }: Scope): Node[] {
  return returns.map((each) => each.child(0));
}

/** An assignment that always runs before a use hides those before it. */
function writesReaching(use: Node, { writes }: Variable): { writes: Write[]; replaced: boolean } {
  const statementOf = ({ site }: Write): Node | undefined => (site.name === 'in' ? site.parent?.child(1) : site.parent);
  const earlier = writes.filter(
    ({ site }) => site.scope === use.scope && (site.name === 'in' ? site.child(1) : site).last < use.at,
  );
  const hiding = earlier.findLast((write) => write.how === 'replace' && statementOf(write)?.holds(use));
  if (!hiding || !use.variable?.scope) return { writes, replaced: false };
  const loop = use.above.findLast((each) => each.is('loop') && !each.holds(hiding.site));
  const reaches = ({ site }: Write): boolean =>
    site.scope !== use.scope ||
    (site.at >= hiding.site.at && (site.last < use.at || site === hiding.site || loop?.holds(site) === true));
  return { writes: writes.filter(reaches), replaced: true };
}
