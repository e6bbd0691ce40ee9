import { createRequire } from 'node:module';
import type * as TreeSitter from '@vscode/tree-sitter-wasm';
import type { Language, Parsed } from '../../diagnosis/check/syntax/parsed.ts';

const require = createRequire(import.meta.url);
/** The later stages recurse over the tree. */
const DEEPEST = 600;
const NEVER_READ = /^jsx_(self_closing_)?element$|^(interface|type_alias)_declaration$|^type_annotation$/;
const UNREAD = new Set([
  'comment',
  'line_continuation',
  'string_start',
  'string_end',
  'type_arguments',
  'type_parameters',
]);
const LEAVES = new Set([
  'identifier',
  'property_identifier',
  'shorthand_property_identifier',
  'integer',
  'number',
  'string_content',
  'string_fragment',
  'type',
  'type_annotation',
  'interface_declaration',
  'type_alias_declaration',
]);
const WITH_OPERATOR = new Set([
  'binary_operator',
  'boolean_operator',
  'unary_operator',
  'comparison_operator',
  'binary_expression',
  'unary_expression',
]);
const NAMED = new WeakMap<TreeSitter.Language, boolean[]>();

/** The tree, or the offset of the first thing that makes no sense. */
export type ParseResult = { tree: Parsed } | { errorAt: number } | { tooDeep: true };
export type Parse = (text: string, language: Language) => Promise<ParseResult>;

/** tree-sitter and its grammars come as WebAssembly, so nothing is compiled or downloaded at install. */
export async function openParser(): Promise<Parse> {
  const { Parser, Language: Grammar } = require('@vscode/tree-sitter-wasm') as typeof TreeSitter;
  await Parser.init();
  const parsers = new Map<Language, TreeSitter.Parser>();
  return async (text, language) => {
    let parser = parsers.get(language);
    if (!parser) {
      parser = new Parser();
      parser.setLanguage(
        await Grammar.load(require.resolve(`@vscode/tree-sitter-wasm/wasm/tree-sitter-${language}.wasm`)),
      );
      parsers.set(language, parser);
    }
    const tree = parser.parse(text);
    if (!tree) return { errorAt: 0 };
    try {
      const error = firstError(tree.rootNode);
      return error ? { errorAt: error.startIndex } : copied(tree);
    } finally {
      tree.delete();
    }
  };
}

/** The grammars stumble over some sound types and JSX, which no rule reads, and over `export type *`. */
function firstError(root: TreeSitter.Node): TreeSitter.Node | undefined {
  const pending = [root];
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (
      !node.hasError ||
      NEVER_READ.test(node.type) ||
      (node.type === 'export_statement' && /^export\s+type\s+\*/.test(node.text))
    )
      continue;
    const faulty = node.children.flatMap((child) => (child?.hasError ? child : []));
    if (node.isError || faulty.length === 0) return node;
    pending.push(...faulty.reverse());
  }
  return undefined;
}

/** Each question to the cursor is a call into WebAssembly, and they cost more than the parsing. So few are asked. */
function copied(tree: TreeSitter.Tree): ParseResult {
  const cursor = tree.walk();
  const { language } = tree;
  const named = NAMED.get(language) ?? Array.from(language.types, (_, id) => language.nodeTypeIsNamed(id));
  NAMED.set(language, named);
  const read = (type: string): Parsed => ({
    type,
    field: cursor.currentFieldName,
    start: cursor.startIndex,
    end: cursor.endIndex,
    children: [],
  });
  const root = read(cursor.nodeType);
  const path = [root];
  try {
    let moved = cursor.gotoFirstChild();
    for (let parent = path.at(-1); parent; parent = path.at(-1)) {
      if (path.length > DEEPEST) return { tooDeep: true };
      if (!moved) {
        path.pop();
        moved = cursor.gotoParent() && cursor.gotoNextSibling();
        continue;
      }
      const id = cursor.nodeTypeId;
      const type = language.types[id] ?? 'ERROR';
      const isKept = named[id] ? !UNREAD.has(type) : WITH_OPERATOR.has(parent.type);
      const node = isKept ? read(type) : undefined;
      if (node) parent.children.push(node);
      if (node && named[id] && !LEAVES.has(type) && cursor.gotoFirstChild()) path.push(node);
      else moved = cursor.gotoNextSibling();
    }
    return { tree: root };
  } finally {
    cursor.delete();
  }
}
