// A parsed tree as numbers, since cloning its objects from one thread to another would take longer than parsing it.
import type { Parsed } from '../../diagnosis/check/syntax/parsed.ts';

export interface FlatTree {
  /** The types and fields. */
  words: (string | null)[];
  /** For each node, parents first: its type, field, start, end and number of children. */
  cells: Int32Array;
}

export function flattened(tree: Parsed): FlatTree {
  const words = new Map<string | null, number>();
  const cells: number[] = [];
  const numberOf = (word: string | null): number => words.get(word) ?? words.set(word, words.size).size - 1;
  const write = ({ type, field, start, end, children }: Parsed): void => {
    cells.push(numberOf(type), numberOf(field), start, end, children.length);
    children.forEach(write);
  };
  write(tree);
  return { words: [...words.keys()], cells: Int32Array.from(cells) };
}

export function rebuilt({ words, cells }: FlatTree): Parsed {
  let at = 0;
  const next = (): number => cells[at++] ?? 0;
  const read = (): Parsed => {
    const node: Parsed = {
      type: words[next()] ?? '',
      field: words[next()] ?? null,
      start: next(),
      end: next(),
      children: [],
    };
    for (let left = next(); left > 0; left--) node.children.push(read());
    return node;
  };
  return read();
}
