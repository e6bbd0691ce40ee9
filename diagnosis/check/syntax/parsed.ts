export type Language = 'python' | 'javascript' | 'typescript' | 'tsx';

/** A node of tree-sitter's tree, copied out of its memory. Of the punctuation, only operators are kept. */
export interface Parsed {
  type: string;
  field: string | null;
  start: number;
  end: number;
  children: Parsed[];
}

export function fieldOf(parsed: Parsed | undefined, name: string): Parsed | undefined {
  return parsed?.children.find(({ field }) => field === name);
}

export function fieldsOf(parsed: Parsed, name: string): Parsed[] {
  return parsed.children.filter(({ field }) => field === name);
}

export function childOf(parsed: Parsed | undefined, type: string): Parsed | undefined {
  return parsed?.children.find((child) => child.type === type);
}
