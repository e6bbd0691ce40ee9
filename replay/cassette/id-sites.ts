import jsonc, { type Node } from 'jsonc-parser';
import type { Written } from '../../recorder/taps/model/dialects/dialect.ts';

/** A place where a model may have named an element or a tab. */
export interface IdSite {
  offset: number;
  id: string;
  isTab: boolean;
}

/** Keys are compared in snake case, in the singular. */
const ELEMENT_KEY = /^(index|idx|target|element|mark)$|(^|_)(ref|uid|bid)$|(element|node|target)_(id|index|number)$/;
const TAB_KEY = /^(tab|tab_id)$/;
/** An id such as `0-12` is no count, so it can be trusted under more keys. Stagehand extracts links as their ids. */
const LOOSE_KEY = /(^|_)(id|element|target|selector|url|link|href)$/;
/** What an agent hands back as its result is data, whatever its keys. */
const RESULT_KEY = /^(done|data|result)$/;
const WRAPPED_ID = /^("?(?:\[?(?:aria-)?ref=|uid=|[[@])?)([a-z]{0,2}\d+(?:[-_]?[a-z]?\d+)?)\]?"?$/;

/** The sites in every JSON object of a text, which may be fenced, follow prose, or be cut short. */
export function idSitesIn(text: string, is: Written['is']): IdSite[] {
  const sites: IdSite[] = [];
  const opening = /\{\s*"/g;
  for (let match = opening.exec(text); match; match = opening.exec(text)) {
    const json = text.slice(match.index);
    const root = jsonc.parseTree(json);
    if (!root) continue;
    for (const site of sitesUnder(root, json, is)) sites.push({ ...site, offset: site.offset + match.index });
    opening.lastIndex = match.index + Math.max(1, root.length);
  }
  return sites;
}

function sitesUnder(node: Node, json: string, is: Written['is']): IdSite[] {
  if (node.children) return node.children.flatMap((child) => sitesUnder(child, json, is));
  const holder = node.parent?.type === 'array' ? node.parent : node;
  const property = holder.parent;
  if (property?.type !== 'property' || property.children?.[1] !== holder || !property.parent) return [];
  const key = snake(String(property.children[0]?.value));
  const raw = json.slice(node.offset, node.offset + node.length);
  if (key === 'command') return refsInCommand(raw, node.offset);
  if (TAB_KEY.test(key))
    return /^"\w+"$/.test(raw) ? [{ offset: node.offset + 1, id: raw.slice(1, -1), isTab: true }] : [];

  const [, before = '', id] = WRAPPED_ID.exec(raw) ?? [];
  if (!id) return [];
  const object = property.parent;
  const beside = (name: string): unknown => jsonc.findNodeAtLocation(object, [name])?.value;
  // Stagehand's arguments are text to type, but for the target of a drag.
  const isDropTarget = key === 'argument' && beside('method') === 'dragAndDrop';
  const named = /^\d+$/.test(id)
    ? (ELEMENT_KEY.test(key) || (key === 'id' && (is === 'arguments' || beside('action') !== undefined))) &&
      !jsonc.getNodePath(node).some((step) => RESULT_KEY.test(String(step)))
    : ELEMENT_KEY.test(key) || LOOSE_KEY.test(key) || isDropTarget;
  return named ? [{ offset: node.offset + before.length, id, isTab: false }] : [];
}

/** agent-browser's `click @e2`. What is quoted is text to type. */
function refsInCommand(raw: string, offset: number): IdSite[] {
  return [...raw.matchAll(/\\".*?\\"|'.*?'| @(e\d+)\b/g)].flatMap(({ 1: id, index }) =>
    id ? [{ offset: offset + index + 2, id, isTab: false }] : [],
  );
}

function snake(key: string): string {
  return key
    .replace(/(?<=[a-z])(?=[A-Z])/g, '_')
    .toLowerCase()
    .replace(/s$/, '');
}
