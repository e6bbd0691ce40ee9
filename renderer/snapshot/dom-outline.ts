import { EventType, IncrementalSource, NodeType, type eventWithTime, type serializedNodeWithId } from '@rrweb/types';
import type { Replayer } from 'rrweb';
import type { Box, Point } from '../../core/ui.ts';
import type { Attributes } from './attributes.ts';
import type { OutlineNode } from './outline.ts';

type Mirror = ReturnType<Replayer['getMirror']>;

const LINE_CHARACTERS = 200;
/** Their text is code, not content. */
const UNOPENED = new Set(['script', 'style', 'link']);

/** A rebuilt page's nodes, with the boxes that they have in it and the attributes that they were recorded with. */
export function domOutline(page: Document, mirror: Mirror, events: eventWithTime[], document: string): OutlineNode[] {
  const attributes = recordedAttributes(events);
  const nodes: OutlineNode[] = [];
  const visit = (node: Node, depth: number, origin: Point): void => {
    const recorded = mirror.getMeta(node);
    const common = { depth, key: `${document} ${recorded?.id}` };
    if (recorded?.type === NodeType.Text) {
      const text = (node.textContent ?? '').replace(/\s+/g, ' ').trim();
      if (!text) return;
      const range = (node.ownerDocument as Document).createRange();
      range.selectNode(node);
      const box = boxOf(range, origin);
      const line = text.slice(0, LINE_CHARACTERS);
      nodes.push({ ...common, kind: '#text', text: line, label: 'text', box, drawn: false, properties: { text } });
    } else if (recorded?.type === NodeType.Element) {
      const element = node as HTMLElement;
      const kind = recorded.tagName;
      const properties = { ...shownAttributes(attributes.get(recorded.id)), ...fieldState(element) };
      const pairs = Object.entries(properties).map(([name, value]) => (value ? `${name}="${value}"` : name));
      const box = boxOf(element, origin);
      const drawn = element.ownerDocument.defaultView?.getComputedStyle(element).visibility === 'visible';
      const label = properties.id ? `${kind}#${properties.id}` : kind;
      nodes.push({ ...common, kind, text: pairs.join(' ').slice(0, LINE_CHARACTERS), label, box, drawn, properties });
      if (UNOPENED.has(kind)) return;
      const framed = kind === 'iframe' ? (element as HTMLIFrameElement).contentDocument : null;
      const inner = framed && box ? { x: box.x + element.clientLeft, y: box.y + element.clientTop } : origin;
      for (const parent of [element.shadowRoot, framed ?? element])
        for (const child of parent ? childrenOf(parent) : []) visit(child, depth + 1, inner);
    }
  };
  for (const child of childrenOf(page)) visit(child, 0, { x: 0, y: 0 });
  return nodes;
}

// A form or a document takes the names of its fields as properties, so a page can hide any of their own.
function childrenOf(parent: Node): NodeListOf<ChildNode> {
  return Reflect.get(Node.prototype, 'childNodes', parent);
}

function boxOf(target: Element | Range, origin: Point): Box | undefined {
  const { x, y, width, height } =
    'commonAncestorContainer' in target
      ? target.getBoundingClientRect()
      : Element.prototype.getBoundingClientRect.call(target);
  return width + height > 0 ? { x: x + origin.x, y: y + origin.y, width, height } : undefined;
}

/** What was typed or ticked is in no attribute. */
function fieldState(element: Element): Record<string, string> {
  if (!['INPUT', 'TEXTAREA', 'SELECT'].includes(element.tagName)) return {};
  const { type, value, checked } = element as HTMLInputElement;
  return type === 'checkbox' || type === 'radio' ? { checked: String(checked) } : { value };
}

function shownAttributes(attributes: Attributes = {}): Record<string, string> {
  const own = Object.entries(attributes).filter(([name, value]) => value !== null && !/^(rr_|_cssText)/.test(name));
  return Object.fromEntries(own.map(([name, value]) => [name, typeof value === 'string' ? value : '']));
}

/** The rebuilt page's own have had their addresses swapped or removed. */
function recordedAttributes(events: eventWithTime[]): Map<number, Attributes> {
  const byId = new Map<number, Attributes>();
  const add = (node: serializedNodeWithId): void => {
    if (node.type === NodeType.Element) byId.set(node.id, node.attributes);
    if ('childNodes' in node) node.childNodes.forEach(add);
  };
  for (const event of events) {
    if (event.type === EventType.FullSnapshot) add(event.data.node);
    else if (event.type === EventType.IncrementalSnapshot && event.data.source === IncrementalSource.Mutation) {
      for (const { node } of event.data.adds) add(node);
      for (const { id, attributes } of event.data.attributes) {
        const { style, ...rest } = attributes;
        const known = byId.get(id);
        const restyled = style === undefined ? {} : { style: styleAfter(known?.style, style) };
        byId.set(id, { ...known, ...rest, ...restyled });
      }
    }
  }
  return byId;
}

/** A mutation gives a whole style, or the properties that changed: `false` for one that went. */
function styleAfter(before: unknown, change: unknown): unknown {
  if (typeof change !== 'object' || change === null) return change;
  // The rule's sheet is in no document, so no address in it is fetched.
  const sheet = new CSSStyleSheet();
  const { style } = sheet.cssRules[sheet.insertRule('a {}')] as CSSStyleRule;
  style.cssText = typeof before === 'string' ? before : '';
  for (const [name, value] of Object.entries(change as Record<string, string | false | [string, string]>)) {
    const [text, priority] = Array.isArray(value) ? value : [value || ''];
    style.setProperty(name, text, priority);
  }
  return style.cssText;
}
