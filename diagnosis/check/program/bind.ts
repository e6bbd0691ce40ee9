// The second pass: what each name and field refers to, and where it is written.
import { fieldName, type Node } from '../syntax/node.ts';
import type { Modules } from './modules.ts';
import { lineageOf, lookUp, newVariable, type Class, type SourceFile, type Variable, type Write } from './scope.ts';

const GROWING = new Set(['append', 'appendleft', 'extend', 'insert', 'add', 'push', 'unshift']);
const CHANGING = new Set(['update', 'set', 'setdefault']);

export function bind(files: readonly SourceFile[], modules: Modules): void {
  for (const file of files) bindImports(file, modules);
  for (const file of files) for (const each of file.classes) bindBases(each, modules);
  // Children come after their parent, so backwards `a` is bound before `a.b`.
  for (const { nodes } of files) for (const node of nodes.toReversed()) bindName(node, modules);
  for (const { nodes } of files) for (const node of nodes) record(node);
}

/** The variable that `a.b[c].d` is a part of, and the first field on the way. */
export function rootOf(part: Node): { variable?: Variable; field?: string } {
  let field: string | undefined;
  let node = part;
  while (!node.variable && (node.is('member') || node.is('index'))) [field, node] = [fieldName(node), node.child(0)];
  return { variable: node.variable, field };
}

function bindImports(file: SourceFile, modules: Modules): void {
  for (const node of file.nodes) {
    if (!node.is('import')) continue;
    const found = modules.find(node.name, file);
    if (!found) file.libraries.push(node.name);
    else (node.children.length === 0 ? file.forwards : file.imports).push(found);
  }
}

function bindBases(declared: Class, modules: Modules): void {
  for (const { name } of declared.node.child(0).children) {
    const variable = lookUp(name, declared.node.scope);
    const base = variable && modules.resolve(variable).class;
    if (!base || base === declared) continue;
    declared.bases.push(base);
    base.subclasses.push(declared);
  }
}

function bindName(node: Node, modules: Modules): void {
  if (node.is('name')) {
    const { scope, name } = node;
    const variable = node.variable ?? lookUp(name, scope);
    node.variable = variable
      ? modules.resolve(variable)
      : scope.file.language === 'python'
        ? modules.exported(name, scope.file)
        : undefined;
  } else if (node.is('member')) {
    const { module, instanceOf } = node.child(0).variable ?? {};
    if (module) node.variable = modules.exported(node.name, module);
    if (instanceOf && !lineageOf(instanceOf).some(({ methods }) => methods.has(node.name)))
      node.variable = fieldOf(instanceOf, node.name);
    if (node.variable && node.note) node.variable.annotation = node.note;
  }
}

/** A field that no class declares is kept by the eldest, so that all of its heirs share it. */
function fieldOf(owner: Class, name: string): Variable {
  const lineage = lineageOf(owner);
  const declared = lineage.findLast(({ fields }) => fields.has(name))?.fields.get(name);
  const field = declared ?? newVariable(name);
  if (!declared) lineage.at(-1)?.fields.set(name, field);
  return field;
}

function record(node: Node): void {
  node.variable?.uses.push(node);
  if (node.is('assign') && !node.child(1).is('nothing')) assign(node, node.child(0), node.child(1), undefined);
  if (node.is('parameter') && /^(private|public|protected|readonly)\s/.test(node.source) && node.scope.owner) {
    const field = fieldOf(node.scope.owner, node.child(0).name);
    field.annotation = node.child(0).note;
    field.writes.push({ site: node, value: node.child(0), how: 'replace' });
  }
  const how = GROWING.has(node.callee) ? 'grow' : CHANGING.has(node.callee) ? 'change' : undefined;
  const { variable, field } = how ? rootOf(node.receiver) : {};
  if (how && variable && !variable.imported)
    for (const value of node.args) variable.writes.push({ site: node, value, how, field });
}

function assign(site: Node, target: Node, value: Node, taken: string | undefined): void {
  if (target.is('list') || target.is('record')) {
    const paired = value.is('list') && value.children.length === target.children.length && site.name !== 'in';
    target.children.forEach((part, index) =>
      assign(site, part, paired ? value.child(index) : value, taken ?? part.label),
    );
    return;
  }
  const { variable, field } = rootOf(target);
  if (!variable) return;
  const extendsItself =
    value.is('op', '+') || value.is('list') ? value.all.some((each) => each.variable === variable) : false;
  const how: Write['how'] = site.name === '+=' || extendsItself ? 'grow' : target.variable ? 'replace' : 'change';
  variable.writes.push({ site, value, how, field, taken });
}
