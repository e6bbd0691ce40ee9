import { Node, type Kind } from './node.ts';
import { fieldOf, type Parsed } from './parsed.ts';

export interface Case {
  tests: Node[];
  body: Node;
  place: Parsed;
}

/** What the lowerings of the two languages share. */
export abstract class Lowering {
  protected readonly text: string;

  constructor(text: string) {
    this.text = text;
  }

  protected abstract lowerPresent(parsed: Parsed): Node;

  lower(parsed: Parsed | undefined): Node {
    return parsed ? this.lowerPresent(parsed) : new Node('nothing', { start: 0, end: 0 });
  }

  protected sourceOf(parsed: Parsed | undefined): string {
    return parsed ? this.text.slice(parsed.start, parsed.end) : '';
  }

  /** A node whose children are the given fields. */
  protected from(kind: Kind, parsed: Parsed, name: string, ...fields: string[]): Node {
    return new Node(
      kind,
      parsed,
      name,
      fields.map((field) => this.lower(fieldOf(parsed, field))),
    );
  }

  /** A node whose children are all of the parsed one's. */
  protected over(kind: Kind, parsed: Parsed, name = '', children = parsed.children): Node {
    return new Node(
      kind,
      parsed,
      name,
      children.map((child) => this.lower(child)),
    );
  }

  protected block(parsed: Parsed | undefined): Node {
    const node = this.lower(parsed);
    return node.is('block') ? node : new Node('block', node, '', node.is('nothing') ? [] : [node]);
  }

  /** A switch as a chain of `if`s, with the case that has no test at its end. */
  protected chain(whole: Parsed, subject: Parsed | undefined, cases: Case[]): Node {
    let rest = cases.find(({ tests }) => tests.length === 0)?.body ?? this.lower(undefined);
    const tested = cases.filter(({ tests }) => tests.length > 0);
    for (const [index, { tests, body, place }] of [...tested.entries()].reverse()) {
      const comparisons = tests.map((test) => new Node('op', test, '==', [this.lower(subject), test]));
      const [only] = comparisons;
      const test = only && comparisons.length === 1 ? only : new Node('op', place, 'or', comparisons);
      rest = new Node('if', index === 0 ? whole : place, '', [test, body, rest]);
    }
    return rest;
  }
}
