// The one tree that Python, JavaScript and TypeScript are all lowered to, so that a rule is written once.
import type { Effect } from '../program/apis.ts';
import type { Scope, Variable } from '../program/scope.ts';

/** Each kind, with what its `name` and its `children` hold. */
export type Kind =
  | 'name' // the identifier
  | 'member' // the property; [object]
  | 'index' // [object, key]
  | 'slice' // [object, from, to]
  | 'call' // [callee, ...arguments], keyword ones labelled
  | 'text' // the characters, with HOLE for each child
  | 'number'
  | 'constant' // true, false or null
  | 'list'
  | 'record' // labelled values
  | 'op' // the operator, as Python spells it: `and`, `not`, `==`; `?` is [test, then, else], `...` a spread
  | 'function' // [...parameters, body, ...decorators]
  | 'parameter' // [pattern, default]
  | 'class' // [bases, body]
  | 'block'
  | 'assign' // `=`, `+=`, `let`, or `in` for a loop's variable; [target, value]
  | 'if' // [test, then, else]; a switch is a chain of them
  | 'loop' // [test or `in` assignment, body]
  | 'try' // [body, ...catches, finally]
  | 'catch' // the types caught; [variable, body]
  | 'return'
  | 'throw'
  | 'break'
  | 'continue'
  | 'import' // the module; labelled names, where the label is the exported name or `*`
  | 'nothing';

export const HOLE = '\u0000';
const NONE: readonly never[] = [];

export class Node {
  readonly kind: Kind;
  name: string;
  readonly children: Node[];
  readonly start: number;
  readonly end: number;
  /** Its keyword as an argument, or its key in a record. */
  label: string | undefined = undefined;
  /** The annotation of a parameter or variable, or the format of a value in a text. */
  note: string | undefined = undefined;
  /** A call that is awaited, or a function that is async. */
  isAsync = false;

  // The rest is filled in by `program/`.
  parent: Node | undefined = undefined;
  scope!: Scope;
  /** Its place, and that of its last descendant, in the file's nodes. */
  at = 0;
  last = 0;
  variable: Variable | undefined = undefined;
  /** The project's functions that it calls, defines in place, or refers to. */
  targets: readonly Scope[] = NONE;
  /** Its targets share its name, and no more is known. */
  isGuess = false;
  effect: Effect | undefined = undefined;

  constructor(kind: Kind, place: { start: number; end: number }, name = '', children: Node[] = []) {
    this.kind = kind;
    this.name = name;
    this.children = children;
    this.start = place.start;
    this.end = place.end;
  }

  /** A missing child reads as `nothing`. */
  child(index: number): Node {
    return this.children.at(index) ?? NOTHING;
  }

  is(kind: Kind, ...names: string[]): boolean {
    return this.kind === kind && (names.length === 0 || names.includes(this.name));
  }

  get args(): Node[] {
    return this.children.slice(1);
  }

  /** The last name of what a call calls. */
  get callee(): string {
    return this.kind === 'call' ? this.child(0).name : '';
  }

  /** What a method is called on. */
  get receiver(): Node {
    return this.kind === 'call' && this.child(0).kind === 'member' ? this.child(0).child(0) : NOTHING;
  }

  /** Itself and all below it, in the order of the source. */
  get all(): Node[] {
    return this === NOTHING ? [] : this.scope.file.nodes.slice(this.at, this.last + 1);
  }

  holds(other: Node): boolean {
    return this.scope?.file === other.scope?.file && this.at <= other.at && other.at <= this.last;
  }

  /** Its ancestors, up to the function that it is in. */
  get above(): Node[] {
    const found: Node[] = [];
    for (let node = this.parent; node && node.kind !== 'function'; node = node.parent) found.push(node);
    return found;
  }

  labelled(label: string | undefined): this {
    this.label = label;
    return this;
  }

  get source(): string {
    return this.scope.file.text.slice(this.start, this.end);
  }
}

export const NOTHING = new Node('nothing', { start: 0, end: 0 });

export function isLiteral(node: Node): boolean {
  if (node.is('op', '-') && node.children.length === 1) return isLiteral(node.child(0));
  return node.is('number') || node.is('constant') || (node.is('text') && node.children.length === 0);
}

/** The field that a member or a constant index reads. */
export function fieldName(node: Node): string | undefined {
  if (node.is('member')) return node.name;
  const key = node.is('index') || node.callee === 'get' ? node.child(1) : NOTHING;
  return key.is('text') && isLiteral(key) ? key.name : undefined;
}
