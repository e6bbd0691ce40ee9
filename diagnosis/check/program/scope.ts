// The files, functions, classes and variables of the program that is checked.
import type { Node } from '../syntax/node.ts';
import type { Language } from '../syntax/parsed.ts';
import type { Effect } from './apis.ts';

export interface SourceFile {
  /** From the folder that is checked, with forward slashes. */
  path: string;
  /** The folder of its package, which is empty outside a monorepo. */
  home: string;
  text: string;
  language: Language;
  /** Parents before children, in the order of the source. */
  nodes: Node[];
  scopes: Scope[];
  classes: Class[];
  /** The modules that it imports and that are not the project's. */
  libraries: string[];
  imports: SourceFile[];
  /** The files of its `export * from`. */
  forwards: SourceFile[];
}

/** A function, or the top level of a file. */
export interface Scope {
  name: string;
  file: SourceFile;
  node: Node;
  outer?: Scope;
  /** The class whose method it is. */
  owner?: Class;
  variables: Map<string, Variable>;
  /** Less a Python method's first. */
  parameters: Node[];
  /** Its own nodes, less those of the functions in it. */
  nodes: Node[];
  returns: Node[];
  /** The calls of it, and the places that hand it to code which calls it. */
  sites: Node[];
  /** For each effect, through how many calls it gets there. */
  reaches: Map<Effect, number>;
  /** A model calls it, as a tool. */
  isTool: boolean;
}

export interface Class {
  name: string;
  node: Node;
  bases: Class[];
  subclasses: Class[];
  methods: Map<string, Scope>;
  fields: Map<string, Variable>;
}

export interface Variable {
  name: string;
  /** Where it is declared. A field has none. */
  scope?: Scope;
  writes: Write[];
  uses: Node[];
  annotation?: string;
  /** With the field that it takes, where the parameter is a pattern. */
  parameter?: { node: Node; taken?: string };
  imported?: { module: string; name: string };
  /** What it stands for, where that is not a value. */
  function?: Scope;
  class?: Class;
  module?: SourceFile;
  /** It is `self`. */
  instanceOf?: Class;
}

export interface Write {
  site: Node;
  value: Node;
  /** `replace` gives the variable a new value, `grow` adds to it, and `change` sets a part of it. */
  how: 'replace' | 'grow' | 'change';
  /** The field of the variable that is written. */
  field?: string;
  /** The field of the value that is taken. */
  taken?: string;
}

export function newVariable(name: string, scope?: Scope): Variable {
  return { name, scope, writes: [], uses: [] };
}

export function topOf(file: SourceFile): Scope {
  return file.scopes[0] as Scope;
}

export function lookUp(name: string, from: Scope): Variable | undefined {
  for (let scope: Scope | undefined = from; scope; scope = scope.outer) {
    const variable = scope.variables.get(name);
    if (variable) return variable;
  }
  return undefined;
}

/** A class and its ancestors, nearest first. */
export function lineageOf(first: Class): Class[] {
  const lineage = new Set([first]);
  for (const { bases } of lineage) for (const base of bases) lineage.add(base);
  return [...lineage];
}

/** The nearest function that has a name. */
export function nameOf(scope: Scope): string {
  return scope.name || (scope.outer ? nameOf(scope.outer) : '');
}
