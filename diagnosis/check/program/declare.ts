// The first pass over a file: its scopes, and the names that each declares.
import type { Node } from '../syntax/node.ts';
import type { Language } from '../syntax/parsed.ts';
import { newVariable, type Class, type Scope, type SourceFile, type Variable } from './scope.ts';

export function declareFile(path: string, text: string, language: Language, root: Node): SourceFile {
  const file: SourceFile = {
    path,
    home: '',
    text,
    language,
    nodes: [],
    scopes: [],
    classes: [],
    libraries: [],
    imports: [],
    forwards: [],
  };
  visit(root, undefined, openScope(file, root, undefined, undefined), undefined);
  return file;
}

/** The names in the target of an assignment or in a parameter. */
export function namesIn(pattern: Node): Node[] {
  if (pattern.is('name')) return [pattern];
  return pattern.is('list') || pattern.is('record') ? pattern.children.flatMap(namesIn) : [];
}

/** `owner` is the class in whose body the node stands. */
function visit(node: Node, parent: Node | undefined, scope: Scope, owner: Class | undefined): void {
  const { file } = scope;
  node.parent = parent;
  node.scope = scope;
  node.at = file.nodes.push(node) - 1;
  scope.nodes.push(node);
  if (node.is('function')) {
    const inner = declareFunction(node, scope, owner);
    for (const child of node.children) visit(child, node, child.label === '@' ? scope : inner, undefined);
  } else if (node.is('class')) {
    const declared: Class = { name: node.name, node, bases: [], subclasses: [], methods: new Map(), fields: new Map() };
    file.classes.push(declared);
    declare(node.name || (parent?.child(0).name ?? ''), scope).class = declared;
    for (const child of node.children) visit(child, node, scope, declared);
  } else {
    declareIn(node, scope, owner);
    for (const child of node.children) visit(child, node, scope, node.is('block') ? owner : undefined);
  }
  node.last = file.nodes.length - 1;
}

function declareIn(node: Node, scope: Scope, owner: Class | undefined): void {
  if (node.is('return')) scope.returns.push(node);
  if (node.is('import'))
    for (const each of node.children)
      declare(each.name, scope).imported = { module: node.name, name: each.label ?? '*' };
  const declares =
    node.is('catch') || node.is('assign', 'let', 'in') || (node.is('assign', '=') && scope.file.language === 'python');
  for (const name of declares ? namesIn(node.child(0)) : []) {
    if (owner) owner.fields.set(name.name, (name.variable = newVariable(name.name)));
    else if (!isDeclaredOuter(name.name, scope)) name.variable = declare(name.name, scope);
    if (name.variable && name.note) name.variable.annotation = name.note;
  }
}

function isDeclaredOuter(name: string, scope: Scope): boolean {
  if (!scope.outer || scope.variables.has(name) || scope.file.language !== 'python') return false;
  const statements = scope.node.children.find((child) => child.is('block'))?.children ?? [];
  return statements.some((each) => each.is('op', 'outer') && each.children.some((listed) => listed.name === name));
}

function declareFunction(node: Node, outer: Scope, owner: Class | undefined): Scope {
  const scope = openScope(outer.file, node, outer, owner);
  const { parent } = node;
  const assigned = parent?.is('assign') && parent.child(1) === node ? parent.child(0) : undefined;
  scope.name = node.name || (assigned?.name ?? node.label ?? '');
  if (owner) owner.methods.set(node.name, scope);
  else if (assigned?.is('name') || (parent?.is('block') && node.name))
    declare(assigned?.name ?? node.name, outer).function = scope;
  // Any other is a value, and is taken to be called where it stands.
  else scope.sites.push(node);
  if (scope.sites.length > 0) node.targets = [scope];

  const parameters = node.children.filter((child) => child.is('parameter'));
  const isStatic = node.children.some((child) => child.label === '@' && child.name === 'staticmethod');
  const self = owner && outer.file.language === 'python' && !isStatic ? parameters.shift() : undefined;
  if (owner) declare(self?.child(0).name ?? 'this', scope).instanceOf = owner;
  scope.parameters = parameters;
  for (const parameter of parameters) {
    const pattern = parameter.child(0);
    for (const name of namesIn(pattern)) {
      const variable = declare(name.name, scope);
      variable.parameter = { node: parameter, taken: name === pattern ? undefined : name.label };
      variable.annotation = name.note;
    }
  }
  return scope;
}

function openScope(file: SourceFile, node: Node, outer: Scope | undefined, owner: Class | undefined): Scope {
  const scope: Scope = {
    name: '',
    file,
    node,
    outer,
    owner,
    variables: new Map(),
    parameters: [],
    nodes: [],
    returns: [],
    sites: [],
    reaches: new Map(),
    isTool: false,
  };
  file.scopes.push(scope);
  return scope;
}

function declare(name: string, scope: Scope): Variable {
  const variable = scope.variables.get(name) ?? newVariable(name, scope);
  scope.variables.set(name, variable);
  return variable;
}
