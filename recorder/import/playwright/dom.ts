// A trace's DOM snapshots, which name what has not changed by its place in an earlier one.
import { InputError } from '../../../core/errors.ts';
import { isFields } from '../../../core/json.ts';
import type { FrameSnapshot } from './trace.ts';

export interface Element {
  /** In lower case for HTML, and as written for SVG. */
  tag: string;
  attributes: Record<string, string>;
  children: DomNode[];
}
export type DomNode = Element | string;

/** References can make a few lines stand for any number of nodes. */
const MOST_NODES = 1_000_000;

/** Takes a context's snapshots in the order of its file. */
export class DomHistory {
  /** For each frame and snapshot, the nodes that were new in it, each after its children: as references count them. */
  private readonly frames = new Map<string, DomNode[][]>();
  private readonly sizes = new WeakMap<Element, number>();

  add({ frameId, html }: FrameSnapshot): Element | undefined {
    const earlier = this.frames.get(frameId) ?? [];
    const own: DomNode[] = [];
    const resolve = (written: unknown): DomNode | undefined => {
      if (typeof written === 'string') return own[own.push(written) - 1];
      if (!Array.isArray(written)) return undefined;
      const [name, attributes, ...rest] = written as unknown[];
      if (Array.isArray(name)) return earlier[earlier.length - Number(name[0])]?.[Number(name[1])];
      if (typeof name !== 'string') return undefined;
      const element = {
        tag: name === name.toUpperCase() ? name.toLowerCase() : name,
        attributes: Object.fromEntries(
          Object.entries(isFields(attributes) ? attributes : {}).map(([key, value]) => [key, String(value)]),
        ),
        children: rest.flatMap((child) => resolve(child) ?? []),
      };
      const size = element.children.reduce(
        (sum, child) => sum + (isElement(child) ? (this.sizes.get(child) ?? 1) : 1),
        1,
      );
      if (size > MOST_NODES)
        throw new InputError(`A page in it has over ${MOST_NODES.toLocaleString('en')} nodes, which is the limit.`);
      this.sizes.set(element, size);
      own.push(element);
      return element;
    };
    const root = resolve(html);
    earlier.push(own);
    this.frames.set(frameId, earlier);
    return isElement(root) ? root : undefined;
  }
}

export function isElement(node: DomNode | undefined): node is Element {
  return typeof node === 'object';
}

/** The first element that fits, and then its ancestors. */
export function findElement(root: Element, fits: (element: Element) => boolean): Element[] | undefined {
  if (fits(root)) return [root];
  for (const child of root.children) {
    const found = isElement(child) ? findElement(child, fits) : undefined;
    if (found) return [...found, root];
  }
  return undefined;
}

export function wordsIn(node: DomNode | undefined): string {
  const all = (each: DomNode): string =>
    !isElement(each) ? each : /^(style|select|textarea)$/.test(each.tag) ? '' : each.children.map(all).join('');
  return node === undefined ? '' : all(node).replace(/\s+/g, ' ').trim();
}
