import type { Node } from '../syntax/node.ts';
import { ACTS, LOOKS, type Effect } from './apis.ts';
import { bind } from './bind.ts';
import { linkCalls } from './calls.ts';
import { calledFrom, doesWithin, markEffects } from './effects.ts';
import { Modules } from './modules.ts';
import type { Scope, SourceFile } from './scope.ts';

export interface PromptFile {
  path: string;
  text: string;
}

/** A loop that asks a model and works a screen. */
export interface AgentLoop {
  node: Node;
  /** The functions that it calls. */
  scopes: Set<Scope>;
  /** Its own nodes and theirs. */
  nodes: Node[];
}

/** All that is checked, linked up. */
export class Program {
  readonly files: readonly SourceFile[];
  readonly prompts: readonly PromptFile[];
  readonly loops: AgentLoop[];
  private readonly byKind = new Map<Node['kind'], Node[]>();
  private readonly withEffects: Node[] = [];
  private readonly packageFolders: string[];

  /** `packages` gives the folder of each package of a monorepo, by its name. */
  constructor(files: readonly SourceFile[], prompts: readonly PromptFile[], packages: ReadonlyMap<string, string>) {
    this.files = files;
    this.prompts = prompts;
    this.packageFolders = [...packages.values()].sort((a, b) => b.length - a.length);
    for (const file of files) file.home = this.packageOf(file);
    const modules = new Modules(files, packages);
    bind(files, modules);
    linkCalls(files, modules);
    markEffects(files);
    for (const { nodes } of files) {
      for (const node of nodes) {
        if (!this.byKind.get(node.kind)?.push(node)) this.byKind.set(node.kind, [node]);
        if (node.effect) this.withEffects.push(node);
      }
    }
    this.loops = agentLoops(this.every('loop'));
  }

  every(kind: Node['kind']): Node[] {
    return this.byKind.get(kind) ?? [];
  }

  sites(...effects: Effect[]): Node[] {
    return this.withEffects.filter(({ effect }) => effects.includes(effect as Effect));
  }

  /** The agent loops that run a node. */
  loopsOf(node: Node): AgentLoop[] {
    return this.loops.filter((loop) => loop.node.holds(node) || loop.scopes.has(node.scope));
  }

  /** Whether a node is on an agent's way to a site. A recorder or a set-up script may call the same site. */
  leadsAnAgentTo(node: Node, site: Node): boolean {
    return this.loopsOf(site).length === 0 || this.loopsOf(node).length > 0;
  }

  /** Whether only a script runs a node, with no model in between: a demonstration, or a set-up. */
  isScripted(node: Node): boolean {
    if (this.loopsOf(node).length > 0 || this.sites('model').length === 0) return false;
    const callers = new Set([node.scope]);
    for (const scope of callers) {
      if (scope.isTool || scope.reaches.has('model') || (scope.outer && scope.sites.length === 0)) return false;
      for (const site of scope.sites) callers.add(site.scope);
    }
    return true;
  }

  /** The folder of the package that a file is in, which is empty outside a monorepo. */
  packageOf({ path }: { path: string }): string {
    return this.packageFolders.find((folder) => path.startsWith(`${folder}/`)) ?? '';
  }
}

/** It is neither a loop over a collection, nor one that ends at the first try that works. */
function countsSteps(loop: Node): boolean {
  const header = loop.child(0);
  const isTry = (node: Node): boolean =>
    node.is('try') && (node.child(0).child(-1).is('break') || node.child(0).child(-1).is('return'));
  if (loop.child(1).children.some(isTry)) return false;
  return (
    !header.is('assign', 'in') ||
    header.child(1).all.some(({ callee }) => /^(t?range|count|repeat|Array|from)$/.test(callee))
  );
}

/** A loop over tasks or prompts, which runs an agent's loop, is not one itself. */
function agentLoops(loops: Node[]): AgentLoop[] {
  const found = loops
    .filter((node) => countsSteps(node) && doesWithin(node, ['model']) && doesWithin(node, [...ACTS, ...LOOKS]))
    .map((node): AgentLoop => {
      const scopes = calledFrom(node.all);
      return { node, scopes: new Set(scopes), nodes: [...node.all, ...scopes.flatMap(({ nodes }) => nodes)] };
    });
  const runs = (outer: AgentLoop, inner: AgentLoop): boolean =>
    outer.node.holds(inner.node) || outer.scopes.has(inner.node.scope);
  const acting = found.filter(({ node }) => doesWithin(node, ACTS));
  return found.filter((loop) => {
    const rivals = acting.includes(loop) ? acting : found;
    const isPartOfAStep = !acting.includes(loop) && acting.some((other) => runs(other, loop));
    return !isPartOfAStep && !rivals.some((other) => other !== loop && runs(loop, other) && !runs(other, loop));
  });
}
