// Playwright's DOM as rrweb's events, which are what the app rebuilds a page from.
import type { Size } from '../../../core/ui.ts';
import { findElement, isElement, type DomNode, type Element } from './dom.ts';

/** One frame's document at one moment. */
export interface Page {
  root: Element;
  url: string;
  doctype?: string;
}

// rrweb's own numbers. Its package is the renderer's, and is not installed for the engine.
const EVENT = { fullSnapshot: 2, change: 3, meta: 4 };
const NODE = { document: 0, doctype: 1, element: 2, text: 3 };
const SOURCE = { mutation: 0, scroll: 3 };

const MARK = /^__playwright_/;
const ADDRESSES = ['src', 'href', 'poster', 'xlink:href'];
const DEEPEST_FRAME = 5;

/** `frameOf` gives the document that a frame held at the time. */
export function rrwebEvents(top: Page, viewport: Size, frameOf: (id: string) => Page | undefined): unknown[] {
  let lastId = 0;
  const later: (() => unknown)[] = [];
  const change = (data: object): object => ({ type: EVENT.change, timestamp: 1, data });

  const documentOf = ({ root, url, doctype }: Page, depth: number): object => {
    const id = ++lastId;
    const rootId = depth > 0 ? id : undefined;
    const base = findElement(root, ({ tag }) => tag === 'base')?.[0]?.attributes.href ?? url;

    const nodeOf = (node: DomNode, svg: boolean, isShadow?: boolean): object => {
      const own = { id: ++lastId, rootId, isShadow };
      if (!isElement(node)) return { type: NODE.text, textContent: node, ...own };
      const { tag, attributes } = node;
      const sheet = attributes.__playwright_style_sheet_;
      if (sheet !== undefined) return nodeOf({ tag: 'style', attributes: {}, children: [sheet] }, false, isShadow);
      const isSVG = svg || tag === 'svg';
      const inner = /^i?frame$/.test(tag) && depth < DEEPEST_FRAME && frameOf(attributes.src?.split('/').at(-1) ?? '');
      if (inner) {
        const adds = (): object[] => [{ parentId: own.id, nextId: null, node: documentOf(inner, depth + 1) }];
        later.push(() =>
          change({
            source: SOURCE.mutation,
            adds: adds(),
            removes: [],
            texts: [],
            attributes: [],
            isAttachIframe: true,
          }),
        );
      }
      const [x = 0, y = 0] = [attributes.__playwright_scroll_left_, attributes.__playwright_scroll_top_].map((by) =>
        Number(by ?? 0),
      );
      if (x || y) later.push(() => change({ source: SOURCE.scroll, id: node === root ? id : own.id, x, y }));
      const within = isSVG && tag !== 'foreignObject';
      const childNodes = node.children.flatMap((child) => {
        if (isShadowRoot(child)) return child.children.map((each) => nodeOf(each, false, true));
        const dropped = isElement(child) && /^(base|script|noscript)$/.test(child.tag);
        return dropped ? [] : nodeOf(tag === 'style' && !isElement(child) ? absoluteCss(child, base) : child, within);
      });
      const isShadowHost = node.children.some(isShadowRoot) || undefined;
      return {
        type: NODE.element,
        tagName: tag,
        attributes: attributesOf(node, base),
        childNodes,
        isSVG: isSVG || undefined,
        isShadowHost,
        ...own,
      };
    };

    const declared = doctype
      ? [{ type: NODE.doctype, name: doctype, publicId: '', systemId: '', id: ++lastId, rootId }]
      : [];
    return {
      type: NODE.document,
      id,
      compatMode: doctype ? undefined : 'BackCompat',
      childNodes: [...declared, nodeOf(root, false)],
    };
  };

  const events: unknown[] = [
    { type: EVENT.meta, timestamp: 1, data: { href: top.url, ...viewport } },
    { type: EVENT.fullSnapshot, timestamp: 1, data: { node: documentOf(top, 0), initialOffset: { left: 0, top: 0 } } },
  ];
  // A frame's document adds more while this goes on.
  for (const make of later) events.push(make());
  return events;
}

function isShadowRoot(node: DomNode): node is Element {
  return isElement(node) && '__playwright_shadow_root_' in node.attributes;
}

/** Playwright keeps a field's state in attributes of its own. */
function attributesOf({ tag, attributes: written }: Element, base: string): Record<string, unknown> {
  const kept = Object.entries(written).filter(([name]) => !MARK.test(name) && !/^(on|rr_|_css)/i.test(name));
  const attributes: Record<string, unknown> = Object.fromEntries(kept);
  if (written.__playwright_value_ !== undefined && written.type !== 'file') {
    const value = written.__playwright_value_;
    attributes.value = written.type === 'password' ? '*'.repeat(value.length) : value;
  }
  for (const state of ['checked', 'selected']) {
    const is = written[`__playwright_${state}_`];
    if (is !== undefined) attributes[state] = is === 'true' || undefined;
  }
  if (written.__playwright_dialog_open_)
    Object.assign(attributes, {
      open: '',
      rr_open_mode: written.__playwright_dialog_open_ === 'modal' ? 'modal' : 'non-modal',
    });
  if (written.__playwright_current_src__)
    Object.assign(attributes, { src: written.__playwright_current_src__, srcset: undefined });
  if (/^i?frame$/.test(tag)) attributes.src = undefined;
  if (written.style) attributes.style = absoluteCss(written.style, base);
  for (const name of ADDRESSES)
    if (typeof attributes[name] === 'string') attributes[name] = absolute(attributes[name], base);
  return attributes;
}

function absolute(address: string, base: string): string {
  return address === '' || address.startsWith('#') || !URL.canParse(address, base)
    ? address
    : new URL(address, base).href;
}

function absoluteCss(css: string, base: string): string {
  return css.replace(
    /url\((["']?)(?!data:)([^"'()\s]+)\1\)/g,
    (_, mark: string, address: string) => `url(${mark}${absolute(address, base)}${mark})`,
  );
}
