// The call graph. A method is found by its object's class where that shows, and else by its name.
import type { Node } from '../syntax/node.ts';
import { libraryPathOf } from './paths.ts';
import { sourcesOf } from './flow.ts';
import { sharedFolders, type Modules } from './modules.ts';
import { lineageOf, lookUp, type Class, type Scope, type SourceFile } from './scope.ts';

/** Methods of strings, collections, promises and loggers, whose names say nothing. */
const BUILT_IN = new Set(
  `get set add has append extend insert push pop shift remove delete clear update copy items keys values entries map filter
  find reduce some every forEach includes join split strip trim replace format match test search then catch finally call apply
  bind toString log debug info warn warning error exception read write open close on off once emit encode decode json text save
  load start end sort count index resolve reject parse create init put result`.split(/\s+/),
);
/** With more namesakes than this, a guess is worth nothing. */
const MOST_NAMESAKES = 20;

export function linkCalls(files: readonly SourceFile[], modules: Modules): void {
  const linker = new Linker(files, modules);
  const calls: Node[] = [];
  for (const { nodes } of files) {
    for (const node of nodes) {
      if (node.is('call')) calls.push(node);
      link(node, node.is('call') ? linker.targetsOf(node) : isReference(node) ? (linker.meant(node) ?? []) : []);
    }
  }
  for (const call of calls) if (call.targets.length === 0) linkThroughValues(call);
}

export function constructorOf(made: Class): Scope[] {
  return lineageOf(made)
    .flatMap(({ methods }) => methods.get('__init__') ?? methods.get('constructor') ?? [])
    .slice(0, 1);
}

function link(site: Node, targets: Scope[]): void {
  if (targets.length > 0) site.targets = targets;
  for (const target of targets) target.sites.push(site);
}

function isReference(node: Node): boolean {
  const { parent } = node;
  if (!parent || !(node.is('name') || node.is('member')) || parent.is('import')) return false;
  return parent.child(0) !== node || !(parent.is('call') || parent.is('assign') || parent.is('parameter'));
}

/** `handlers[name](action)`: the call takes the place of the table's mention of each handler. */
function linkThroughValues(call: Node): void {
  const callee = call.child(0);
  const isValue =
    callee.is('index') || callee.is('call') || (callee.variable !== undefined && callee.variable.writes.length > 0);
  if (!isValue) return;
  const flow = sourcesOf(callee, { most: 200, asValue: true });
  const mentions = flow.nodes.filter(
    (node) => !node.is('call') && node.targets.length > 0 && node.parent?.is('call') !== true,
  );
  const byName = flow.nodes.filter((node) => node.callee === 'getattr').flatMap(methodsGot);
  for (const mention of mentions) {
    for (const target of mention.targets) target.sites = target.sites.filter((site) => site !== mention);
  }
  link(
    call,
    [...new Set([...mentions.flatMap(({ targets }) => targets), ...byName])].filter((target) => target !== call.scope),
  );
}

/** `getattr(self, f"do_{name}")` */
function methodsGot(call: Node): Scope[] {
  const owner =
    call.child(1).variable?.instanceOf ?? call.child(1).variable?.writes[0]?.value.children[0]?.variable?.class;
  const prefix = /^\w*/.exec(call.child(2).all.find((each) => each.is('text'))?.name ?? '')?.[0] ?? '';
  return [...(owner?.methods.values() ?? [])].filter(
    ({ name }) => name.startsWith(prefix) && (prefix !== '' || !name.startsWith('_')),
  );
}

class Linker {
  private readonly byName = new Map<string, Scope[]>();
  private readonly modules: Modules;
  /** The pairs of packages of which one imports the other. */
  private readonly related = new Set<string>();

  constructor(files: readonly SourceFile[], modules: Modules) {
    this.modules = modules;
    for (const { home, imports, forwards } of files)
      for (const other of [...imports, ...forwards])
        this.related.add(`${home}\n${other.home}`).add(`${other.home}\n${home}`);
    for (const scope of files.flatMap(({ scopes }) => scopes)) {
      const isMember = scope.owner ?? scope.node.label ?? (scope.file.language === 'python' && !scope.outer?.outer);
      if (!scope.name || !isMember) continue;
      const namesakes = this.byName.get(scope.name) ?? [];
      this.byName.set(scope.name, namesakes);
      namesakes.push(scope);
    }
  }

  targetsOf(call: Node): Scope[] {
    const callee = call.child(0);
    const made = callee.variable?.class;
    if (made) return constructorOf(made);
    const meant = this.meant(callee);
    call.isGuess = !meant && callee.is('member');
    return meant ?? (call.isGuess ? this.guessed(call) : []);
  }

  /** Undefined where it cannot be told. */
  meant(node: Node): Scope[] | undefined {
    if (node.variable?.function) return [node.variable.function];
    if (!node.is('member')) return undefined;
    const object = node.child(0);
    const isSuper = object.is('name', 'super') || object.callee === 'super';
    const owner = isSuper ? ownerOf(node.scope)?.bases[0] : (object.variable?.class ?? this.classOf(object, 0));
    if (!owner) return isSuper ? [] : undefined;
    const inherited = lineageOf(owner)
      .flatMap(({ methods }) => methods.get(node.name) ?? [])
      .slice(0, 1);
    const found = [
      ...inherited,
      ...(isSuper ? [] : heirsOf(owner).flatMap(({ methods }) => methods.get(node.name) ?? [])),
    ];
    return found.length > 0 || object.variable?.instanceOf ? found : undefined;
  }

  private guessed(call: Node): Scope[] {
    const { path, home, language } = call.scope.file;
    if (BUILT_IN.has(call.callee) || libraryPathOf(call.receiver) !== undefined) return [];
    const isNear = (file: SourceFile): boolean =>
      (file.language === 'python') === (language === 'python') &&
      (file.home === home || this.related.has(`${home}\n${file.home}`));
    const namesakes = (this.byName.get(call.callee) ?? []).filter(
      (scope) => isNear(scope.file) && scope !== call.scope && fits(call, scope),
    );
    for (let depth = 0; namesakes.length > 0; depth++) {
      const near = namesakes.filter(({ file }) => sharedFolders(file.path, path) >= depth);
      if (near.length <= MOST_NAMESAKES) return near;
    }
    return [];
  }

  private classOf(node: Node, depth: number): Class | undefined {
    if (depth > 4) return undefined;
    const { variable } = node;
    const among = (values: Node[]): Class | undefined => {
      const classes = new Set(values.flatMap((value) => this.classOf(value, depth + 1) ?? []));
      const [first] = classes;
      return first && lineageOf(first).find((base) => [...classes].every((each) => lineageOf(each).includes(base)));
    };
    if (variable) {
      const replaced = variable.writes
        .filter(({ how, taken }) => how === 'replace' && !taken)
        .map(({ value }) => value);
      return (
        variable.instanceOf ??
        this.annotated(variable.annotation, variable.uses[0] ?? node) ??
        among(replaced.slice(0, 5))
      );
    }
    if (node.is('op', 'or')) return among(node.children);
    if (!node.is('call')) return undefined;
    const { class: made, function: maker } = node.child(0).variable ?? {};
    return made ?? (maker && among(maker.returns.slice(0, 5).map((each) => each.child(0))));
  }

  private annotated(annotation: string | undefined, where: Node): Class | undefined {
    const name = /^[\s:'"]*(?:Optional\[['"]?)?(\w+)\b(?!\[\])/.exec(annotation ?? '')?.[1];
    const variable = name === undefined ? undefined : lookUp(name, where.scope);
    return variable && this.modules.resolve(variable).class;
  }
}

function fits(call: Node, { parameters, file }: Scope): boolean {
  if (parameters.some(({ name }) => name === '...') || call.args.some((each) => each.is('op', '...'))) return true;
  const needed = file.language === 'python' ? parameters.filter((each) => each.child(1).is('nothing')).length : 0;
  return call.args.length <= parameters.length && call.args.length >= needed;
}

function ownerOf(scope: Scope): Class | undefined {
  return scope.owner ?? (scope.outer && ownerOf(scope.outer));
}

function heirsOf(base: Class): Class[] {
  const heirs = new Set(base.subclasses);
  for (const { subclasses } of heirs) for (const heir of subclasses) heirs.add(heir);
  return [...heirs];
}
