// JavaScript and TypeScript.
import { Lowering, type Case } from './lowering.ts';
import { HOLE, Node } from './node.ts';
import { childOf, fieldOf, fieldsOf, type Parsed } from './parsed.ts';

const SAME_AS: Record<string, string> = { '===': '==', '!==': '!=', '&&': 'and', '||': 'or', '??': 'or', '!': 'not' };
const ONLY_TYPES =
  /^(interface|type_alias|ambient|enum)_declaration$|_signature$|^type_(annotation|arguments|parameters)$/;

export class ScriptLowering extends Lowering {
  protected lowerPresent(parsed: Parsed): Node {
    switch (parsed.type) {
      case 'identifier':
      case 'this':
      case 'super':
        return new Node('name', parsed, this.sourceOf(parsed));
      case 'shorthand_property_identifier':
      case 'shorthand_property_identifier_pattern':
        return new Node('name', parsed, this.sourceOf(parsed)).labelled(this.sourceOf(parsed));
      case 'member_expression':
        return this.from('member', parsed, this.sourceOf(fieldOf(parsed, 'property')), 'object');
      case 'subscript_expression':
        return this.from('index', parsed, '', 'object', 'index');
      case 'call_expression':
      case 'new_expression':
        return this.call(parsed);
      case 'await_expression': {
        const node = this.lower(parsed.children[0]);
        node.isAsync = true;
        return node;
      }
      case 'string':
        return new Node('text', parsed, this.sourceOf(parsed).slice(1, -1));
      case 'regex':
        return new Node('text', parsed, this.sourceOf(parsed));
      case 'template_string': {
        const parts = parsed.children.map((part) =>
          part.type === 'template_substitution' ? HOLE : this.sourceOf(part),
        );
        const holes = parsed.children.flatMap((part) =>
          part.type === 'template_substitution' ? part.children.slice(0, 1) : [],
        );
        return this.over('text', parsed, parts.join(''), holes);
      }
      case 'number':
        return new Node('number', parsed, this.sourceOf(parsed).replaceAll('_', ''));
      case 'true':
      case 'false':
      case 'null':
        return new Node('constant', parsed, parsed.type);
      case 'undefined':
        return new Node('constant', parsed, 'null');
      case 'array':
      case 'array_pattern':
        return this.over('list', parsed);
      case 'object':
      case 'object_pattern':
        return this.over('record', parsed);
      case 'pair':
      case 'pair_pattern': {
        const key = this.sourceOf(fieldOf(parsed, 'key'));
        return this.lower(fieldOf(parsed, 'value')).labelled(
          key.startsWith('[') ? undefined : key.replace(/^['"]|['"]$/g, ''),
        );
      }
      case 'assignment_pattern':
      case 'object_assignment_pattern':
        return this.lower(fieldOf(parsed, 'left'));
      case 'spread_element':
        return this.over('op', parsed, '...');
      case 'binary_expression':
        return this.from('op', parsed, this.operatorOf(parsed), 'left', 'right');
      case 'unary_expression':
        return this.from('op', parsed, this.operatorOf(parsed), 'argument');
      case 'update_expression':
        return new Node('assign', parsed, '+=', [
          this.lower(fieldOf(parsed, 'argument')),
          new Node('number', parsed, '1'),
        ]);
      case 'ternary_expression':
        return this.from('op', parsed, '?', 'condition', 'consequence', 'alternative');
      case 'parenthesized_expression':
      case 'expression_statement':
      case 'as_expression':
      case 'satisfies_expression':
      case 'non_null_expression':
      case 'rest_pattern':
      case 'else_clause':
      case 'finally_clause':
      case 'decorator':
        return this.lower(parsed.children[0]);
      case 'assignment_expression':
        return this.from('assign', parsed, '=', 'left', 'right');
      case 'augmented_assignment_expression':
        return this.from('assign', parsed, '+=', 'left', 'right');
      case 'variable_declarator':
        return this.declarator(parsed);
      case 'function_declaration':
      case 'generator_function_declaration':
      case 'function_expression':
      case 'generator_function':
      case 'arrow_function':
      case 'method_definition':
        return this.function(parsed);
      case 'class':
      case 'class_declaration':
      case 'abstract_class_declaration':
        return this.class(parsed);
      default:
        return this.statement(parsed);
    }
  }

  private statement(parsed: Parsed): Node {
    switch (parsed.type) {
      case 'program':
      case 'statement_block':
        return this.over('block', parsed);
      case 'lexical_declaration':
      case 'variable_declaration': {
        const declarators = parsed.children.filter(({ type }) => type === 'variable_declarator');
        return declarators.length === 1 ? this.lower(declarators[0]) : this.over('block', parsed, '', declarators);
      }
      case 'if_statement': {
        const otherwise = fieldOf(parsed, 'alternative')?.children[0];
        const rest = !otherwise || otherwise.type === 'if_statement' ? this.lower(otherwise) : this.block(otherwise);
        return new Node('if', parsed, '', [
          this.lower(fieldOf(parsed, 'condition')),
          this.block(fieldOf(parsed, 'consequence')),
          rest,
        ]);
      }
      case 'switch_statement':
        return this.chain(parsed, fieldOf(parsed, 'value'), this.cases(fieldOf(parsed, 'body')?.children ?? []));
      case 'for_in_statement':
        return new Node('loop', parsed, '', [
          this.from('assign', parsed, 'in', 'left', 'right'),
          this.block(fieldOf(parsed, 'body')),
        ]);
      case 'while_statement':
      case 'do_statement':
        return new Node('loop', parsed, '', [
          this.lower(fieldOf(parsed, 'condition')),
          this.block(fieldOf(parsed, 'body')),
        ]);
      case 'for_statement': {
        const header = this.from('list', parsed, '', 'initializer', 'condition', 'increment');
        return new Node('loop', parsed, '', [header, this.block(fieldOf(parsed, 'body'))]);
      }
      case 'try_statement':
        return this.over('try', parsed);
      case 'catch_clause':
        return this.from('catch', parsed, '', 'parameter', 'body');
      case 'return_statement':
      case 'yield_expression':
        return this.over('return', parsed, parsed.type === 'yield_expression' ? 'yield' : '');
      case 'throw_statement':
        return this.over('throw', parsed);
      case 'break_statement':
        return new Node('break', parsed);
      case 'continue_statement':
        return new Node('continue', parsed);
      case 'labeled_statement':
        return this.lower(fieldOf(parsed, 'body'));
      case 'import_statement':
      case 'export_statement':
        return this.moduleStatement(parsed);
      default:
        return parsed.children.length === 0 || ONLY_TYPES.test(parsed.type)
          ? new Node('nothing', parsed)
          : this.over('list', parsed);
    }
  }

  private operatorOf(parsed: Parsed): string {
    const operator = this.sourceOf(fieldOf(parsed, 'operator'));
    return SAME_AS[operator] ?? operator;
  }

  private call(parsed: Parsed): Node {
    const callee = this.lower(fieldOf(parsed, 'function') ?? fieldOf(parsed, 'constructor'));
    const given = fieldOf(parsed, 'arguments');
    const args = (given?.type === 'template_string' ? [given] : (given?.children ?? [])).map((each) =>
      this.lower(each),
    );
    const isSlice = callee.is('member', 'slice', 'substring', 'substr') && args.length > 0;
    if (isSlice) return new Node('slice', parsed, '', [callee.child(0), ...args]);
    const node = new Node('call', parsed, '', [callee, ...args]);
    // The grammar binds `await` tighter than a call that has type arguments.
    node.isAsync = callee.isAsync && !callee.is('function');
    return node;
  }

  private declarator(parsed: Parsed): Node {
    const node = this.from('assign', parsed, 'let', 'name', 'value');
    const [target, value] = [node.child(0), node.child(1)];
    target.note = this.sourceOf(fieldOf(parsed, 'type')) || undefined;
    const loads = value.callee === 'require' || (value.is('call') && this.text.startsWith('import(', value.start));
    if (!loads || !value.child(1).is('text')) return node;
    return new Node(
      'import',
      parsed,
      value.child(1).name,
      target.is('record') ? target.children : [target.labelled('*')],
    );
  }

  /** An empty case shares the body of the next. */
  private cases(clauses: Parsed[]): Case[] {
    const cases: Case[] = [];
    let tests: Node[] = [];
    for (const place of clauses) {
      const [value, statements] = [fieldOf(place, 'value'), fieldsOf(place, 'body')];
      if (value) tests.push(this.lower(value));
      if (value && statements.length === 0) continue;
      const flat = statements.flatMap((each) => (each.type === 'statement_block' ? each.children : each));
      const body = this.over(
        'block',
        place,
        '',
        flat.filter(({ type }) => type !== 'break_statement'),
      );
      cases.push({ tests: value ? tests : [], body, place });
      tests = [];
    }
    return cases;
  }

  private function(parsed: Parsed): Node {
    const single = fieldOf(parsed, 'parameter');
    const parameters = (single ? [single] : (fieldOf(parsed, 'parameters')?.children ?? [])).map((each) => {
      const pattern = this.lower(fieldOf(each, 'pattern') ?? each);
      pattern.note = this.sourceOf(fieldOf(each, 'type')) || undefined;
      const initial = this.lower(fieldOf(each, 'value') ?? fieldOf(each, 'right'));
      return new Node('parameter', each, this.text.startsWith('...', each.start) ? '...' : '', [pattern, initial]);
    });
    const written = fieldOf(parsed, 'body');
    const body = this.lower(written);
    const statements =
      written?.type === 'statement_block' ? body : new Node('block', body, '', [new Node('return', body, '', [body])]);
    const name = this.sourceOf(fieldOf(parsed, 'name'));
    const node = new Node('function', parsed, name, [...parameters, statements]);
    node.isAsync = /^(\w+\s+)*async\b/.test(this.text.slice(parsed.start, parsed.start + 40));
    return node.labelled(parsed.type === 'method_definition' ? name : undefined);
  }

  private class(parsed: Parsed): Node {
    const heritage = childOf(parsed, 'class_heritage');
    const bases = (heritage?.children ?? []).flatMap((each) => (each.type.endsWith('_clause') ? each.children : each));
    const members: Node[] = [];
    let decorators: Node[] = [];
    for (const each of fieldOf(parsed, 'body')?.children ?? []) {
      if (each.type === 'decorator') {
        decorators.push(this.lower(each).labelled('@'));
        continue;
      }
      const member = each.type.endsWith('field_definition') ? this.field(each) : this.lower(each);
      const own = fieldsOf(each, 'decorator').map((decorator) => this.lower(decorator).labelled('@'));
      if (member.is('function')) member.children.push(...decorators, ...own);
      members.push(member);
      decorators = [];
    }
    const named = bases.map((base) => new Node('name', base, /^\w*/.exec(this.sourceOf(base))?.[0]));
    return new Node('class', parsed, this.sourceOf(fieldOf(parsed, 'name')), [
      new Node('list', parsed, '', named),
      new Node('block', parsed, '', members),
    ]);
  }

  private field(parsed: Parsed): Node {
    const name = this.sourceOf(fieldOf(parsed, 'name') ?? fieldOf(parsed, 'property'));
    const value = this.lower(fieldOf(parsed, 'value'));
    if (value.is('function')) {
      value.name = name;
      return value;
    }
    const target = new Node('name', parsed, name);
    target.note = this.sourceOf(fieldOf(parsed, 'type')) || undefined;
    return new Node('assign', parsed, 'let', [target, value]);
  }

  private moduleStatement(parsed: Parsed): Node {
    const module = fieldOf(parsed, 'source');
    if (!module) {
      const value = this.lower(fieldOf(parsed, 'declaration') ?? fieldOf(parsed, 'value'));
      if (!/^export\s+default\b/.test(this.text.slice(parsed.start, parsed.start + 20))) return value;
      const declared = fieldOf(parsed, 'declaration') && value.name !== '';
      const alias = new Node('assign', parsed, 'let', [
        new Node('name', parsed, 'default'),
        declared ? new Node('name', parsed, value.name) : value,
      ]);
      return new Node('block', parsed, '', declared ? [value, alias] : [alias]);
    }
    const clauses = (childOf(parsed, 'import_clause') ?? parsed).children;
    const names = clauses.flatMap((clause) => {
      if (clause.type === 'identifier') return this.lower(clause).labelled('default');
      if (clause.type.startsWith('namespace_')) return this.lower(clause.children[0]).labelled('*');
      if (clause.type !== 'named_imports' && clause.type !== 'export_clause') return [];
      return clause.children.map((each) => {
        const exported = this.sourceOf(fieldOf(each, 'name'));
        return new Node('name', each, this.sourceOf(fieldOf(each, 'alias')) || exported).labelled(exported);
      });
    });
    return new Node('import', parsed, this.sourceOf(module).slice(1, -1), names);
  }
}
