import { Lowering } from './lowering.ts';
import { HOLE, Node } from './node.ts';
import { childOf, fieldOf, fieldsOf, type Parsed } from './parsed.ts';

const SAME_AS: Record<string, string> = { is: '==', 'is not': '!=' };

export class PythonLowering extends Lowering {
  protected lowerPresent(parsed: Parsed): Node {
    switch (parsed.type) {
      case 'identifier':
        return new Node('name', parsed, this.sourceOf(parsed));
      case 'attribute':
        return this.from('member', parsed, this.sourceOf(fieldOf(parsed, 'attribute')), 'object');
      case 'subscript':
        return this.subscript(parsed);
      case 'call': {
        const given = fieldOf(parsed, 'arguments');
        const args = given?.type === 'argument_list' ? given.children : [given];
        return new Node(
          'call',
          parsed,
          '',
          [fieldOf(parsed, 'function'), ...args].map((each) => this.lower(each)),
        );
      }
      case 'keyword_argument':
        return this.lower(fieldOf(parsed, 'value')).labelled(this.sourceOf(fieldOf(parsed, 'name')));
      case 'await': {
        const node = this.lower(parsed.children[0]);
        node.isAsync = true;
        return node;
      }
      case 'string':
      case 'concatenated_string':
        return this.string(parsed);
      case 'integer':
      case 'float':
        return new Node('number', parsed, this.sourceOf(parsed).replaceAll('_', ''));
      case 'true':
      case 'false':
        return new Node('constant', parsed, parsed.type);
      case 'none':
        return new Node('constant', parsed, 'null');
      case 'list':
      case 'tuple':
      case 'set':
      case 'expression_list':
      case 'pattern_list':
      case 'tuple_pattern':
      case 'list_pattern':
        return this.over('list', parsed);
      case 'dictionary':
        return this.over('record', parsed);
      case 'pair': {
        const key = this.lower(fieldOf(parsed, 'key'));
        return this.lower(fieldOf(parsed, 'value')).labelled(key.is('text') ? key.name : undefined);
      }
      case 'list_splat':
      case 'dictionary_splat':
        return this.over('op', parsed, '...');
      case 'binary_operator':
      case 'boolean_operator':
        return this.from('op', parsed, this.sourceOf(fieldOf(parsed, 'operator')), 'left', 'right');
      case 'unary_operator':
        return this.from('op', parsed, this.sourceOf(fieldOf(parsed, 'operator')), 'argument');
      case 'not_operator':
        return this.from('op', parsed, 'not', 'argument');
      case 'comparison_operator': {
        const operator = fieldOf(parsed, 'operators')?.type ?? '';
        const operands = parsed.children.filter(({ field }) => field !== 'operators');
        return this.over('op', parsed, SAME_AS[operator] ?? operator, operands);
      }
      case 'conditional_expression': {
        const [then, test, otherwise] = parsed.children;
        return new Node(
          'op',
          parsed,
          '?',
          [test, then, otherwise].map((each) => this.lower(each)),
        );
      }
      case 'list_comprehension':
      case 'set_comprehension':
      case 'dictionary_comprehension':
      case 'generator_expression':
        return this.over('op', parsed, 'each', [...parsed.children.slice(1), ...parsed.children.slice(0, 1)]);
      case 'for_in_clause':
        return this.from('assign', parsed, 'in', 'left', 'right');
      case 'if_clause':
        return this.over('if', parsed);
      case 'parenthesized_expression':
      case 'expression_statement':
      case 'list_splat_pattern':
      case 'dictionary_splat_pattern':
      case 'as_pattern_target':
      case 'case_pattern':
      case 'decorator':
      case 'finally_clause':
        return parsed.children.length === 1 ? this.lower(parsed.children[0]) : this.over('list', parsed);
      case 'assignment': {
        const node = this.from('assign', parsed, '=', 'left', 'right');
        node.child(0).note = this.sourceOf(fieldOf(parsed, 'type')) || undefined;
        return node;
      }
      case 'augmented_assignment':
        return this.from('assign', parsed, '+=', 'left', 'right');
      case 'named_expression':
        return this.from('assign', parsed, '=', 'name', 'value');
      case 'as_pattern':
        return new Node('assign', parsed, '=', [this.lower(fieldOf(parsed, 'alias')), this.lower(parsed.children[0])]);
      case 'lambda':
      case 'function_definition':
        return this.function(parsed);
      case 'decorated_definition': {
        const node = this.lower(fieldOf(parsed, 'definition'));
        const decorators = parsed.children.filter(({ type }) => type === 'decorator');
        if (node.is('function')) node.children.push(...decorators.map((each) => this.lower(each).labelled('@')));
        return node;
      }
      case 'class_definition':
        return this.from('class', parsed, this.sourceOf(fieldOf(parsed, 'name')), 'superclasses', 'body');
      default:
        return this.statement(parsed);
    }
  }

  private statement(parsed: Parsed): Node {
    switch (parsed.type) {
      case 'module':
      case 'block':
        return this.over('block', parsed, '', withoutDocstring(parsed.children));
      case 'with_statement':
        return this.over('block', parsed, 'with');
      case 'if_statement':
        return this.branches(parsed, fieldsOf(parsed, 'alternative'));
      case 'match_statement': {
        const cases = (fieldOf(parsed, 'body')?.children ?? []).map((place) => {
          const patterns = place.children.filter(
            (each) => each.type === 'case_pattern' && !/^\w+$/.test(this.sourceOf(each)),
          );
          const options = patterns.flatMap((each) => childOf(each, 'union_pattern')?.children ?? each);
          return {
            tests: options.map((each) => this.lower(each)),
            body: this.block(fieldOf(place, 'consequence')),
            place,
          };
        });
        return this.chain(parsed, fieldOf(parsed, 'subject'), cases);
      }
      case 'for_statement':
        return new Node('loop', parsed, '', [
          this.from('assign', parsed, 'in', 'left', 'right'),
          this.block(fieldOf(parsed, 'body')),
        ]);
      case 'while_statement':
        return this.from('loop', parsed, '', 'condition', 'body');
      case 'try_statement':
        return this.over('try', parsed);
      case 'else_clause':
        return this.block(fieldOf(parsed, 'body'));
      case 'except_clause': {
        const caught = parsed.children.find(({ type }) => type !== 'block');
        const named = caught?.type === 'as_pattern';
        const variable = this.lower(fieldOf(named ? caught : parsed, 'alias'));
        return new Node('catch', parsed, this.sourceOf(named ? caught.children[0] : caught), [
          variable,
          this.block(childOf(parsed, 'block')),
        ]);
      }
      case 'assert_statement': {
        const failing = new Node('op', parsed, 'not', [this.lower(parsed.children[0])]);
        return new Node('if', parsed, '', [failing, new Node('block', parsed, '', [new Node('throw', parsed)])]);
      }
      case 'return_statement':
      case 'yield':
        return this.over('return', parsed, parsed.type === 'yield' ? 'yield' : '');
      case 'raise_statement':
        return this.over('throw', parsed);
      case 'break_statement':
        return new Node('break', parsed);
      case 'continue_statement':
        return new Node('continue', parsed);
      case 'delete_statement':
        return this.over('op', parsed, 'delete');
      case 'global_statement':
      case 'nonlocal_statement':
        return this.over('op', parsed, 'outer');
      case 'import_statement':
        return new Node(
          'block',
          parsed,
          '',
          fieldsOf(parsed, 'name').map((each) => this.wholeModule(each)),
        );
      case 'import_from_statement': {
        const names = fieldsOf(parsed, 'name').map((each) => {
          const exported = this.sourceOf(fieldOf(each, 'name') ?? each);
          return new Node('name', each, this.sourceOf(fieldOf(each, 'alias')) || exported).labelled(exported);
        });
        return new Node('import', parsed, this.sourceOf(fieldOf(parsed, 'module_name')), names);
      }
      default:
        return parsed.children.length > 0 ? this.over('list', parsed) : new Node('nothing', parsed);
    }
  }

  private wholeModule(parsed: Parsed): Node {
    const [module, alias] = [this.sourceOf(fieldOf(parsed, 'name') ?? parsed), this.sourceOf(fieldOf(parsed, 'alias'))];
    const bound = alias ? module : (module.split('.')[0] ?? module);
    return new Node('import', parsed, bound, [new Node('name', parsed, alias || bound).labelled('*')]);
  }

  private branches(parsed: Parsed, [next, ...later]: Parsed[]): Node {
    const otherwise = next?.type === 'elif_clause' ? this.branches(next, later) : this.lower(next);
    const node = this.from('if', parsed, '', 'condition', 'consequence');
    node.children.push(otherwise);
    return node;
  }

  private subscript(parsed: Parsed): Node {
    const key = fieldOf(parsed, 'subscript');
    if (key?.type !== 'slice') return this.from('index', parsed, '', 'value', 'subscript');
    const open = this.text[key.start] === ':';
    const bounds = open ? [undefined, key.children[0]] : [key.children[0], key.children[1]];
    return new Node(
      'slice',
      parsed,
      '',
      [fieldOf(parsed, 'value'), ...bounds].map((each) => this.lower(each)),
    );
  }

  private string(parsed: Parsed): Node {
    const node = new Node('text', parsed);
    for (const part of (parsed.type === 'string' ? [parsed] : parsed.children).flatMap(({ children }) => children)) {
      if (part.type === 'string_content') node.name += this.sourceOf(part);
      if (part.type !== 'interpolation') continue;
      const value = this.lower(fieldOf(part, 'expression'));
      value.note = this.sourceOf(fieldOf(part, 'format_specifier') ?? fieldOf(part, 'type_conversion')) || undefined;
      node.name += HOLE;
      node.children.push(value);
    }
    return node;
  }

  private function(parsed: Parsed): Node {
    const parameters = (fieldOf(parsed, 'parameters')?.children ?? [])
      .filter(({ type }) => !type.endsWith('_separator'))
      .map((each) => {
        const plain = each.type === 'identifier' || each.type.endsWith('_pattern');
        const pattern = this.lower(plain ? each : (fieldOf(each, 'name') ?? each.children[0]));
        pattern.note = this.sourceOf(fieldOf(each, 'type')) || undefined;
        return new Node('parameter', each, this.text[each.start] === '*' ? '...' : '', [
          pattern,
          this.lower(fieldOf(each, 'value')),
        ]);
      });
    const body = this.lower(fieldOf(parsed, 'body'));
    const statements =
      parsed.type === 'lambda' ? new Node('block', body, '', [new Node('return', body, '', [body])]) : body;
    const node = new Node('function', parsed, this.sourceOf(fieldOf(parsed, 'name')), [...parameters, statements]);
    node.isAsync = this.text.startsWith('async', parsed.start);
    return node;
  }
}

function withoutDocstring(statements: Parsed[]): Parsed[] {
  return statements.filter(({ type, children }) => type !== 'expression_statement' || children[0]?.type !== 'string');
}
