import {
  EventType,
  IncrementalSource,
  NodeType,
  type eventWithTime,
  type incrementalData,
  type mutationData,
  type serializedNodeWithId,
} from '@rrweb/types';
import { offlineAttributes, type Attributes } from './attributes.ts';
import { swapInCss } from './css-addresses.ts';
import type { StandIns } from './resources.ts';

/** A copy of a document's rrweb events in which every address is a recorded file's, or is gone. */
export function offlineEvents(events: eventWithTime[], standIns: StandIns): eventWithTime[] {
  const rewriter = new Rewriter(standIns);
  return structuredClone(events).map((event, index) => {
    if (event.type === EventType.FullSnapshot) rewriter.node(event.data.node);
    else if (event.type === EventType.IncrementalSnapshot) rewriter.change(event.data);
    // The replayer sorts by time, and frames have clocks of their own. The order in the file is the true one.
    return { ...event, timestamp: index + 1 };
  });
}

class Rewriter {
  private readonly standIns: StandIns;
  /** A mutation names a node by its id alone. */
  private readonly elements = new Map<number, { tag: string; recorded: Attributes }>();
  private readonly styleTexts = new Set<number>();

  constructor(standIns: StandIns) {
    this.standIns = standIns;
  }

  node(node: serializedNodeWithId, parent?: number): void {
    if (node.type === NodeType.Element) {
      this.elements.set(node.id, { tag: node.tagName.toLowerCase(), recorded: {} });
      node.attributes = this.attributes(node.id, node.attributes);
    } else if (node.type === NodeType.Text && this.elements.get(parent ?? NaN)?.tag === 'style') {
      this.styleTexts.add(node.id);
      node.textContent = this.css(node.textContent);
    }
    if ('childNodes' in node) for (const child of node.childNodes) this.node(child, node.id);
  }

  change(data: incrementalData): void {
    if (data.source === IncrementalSource.Mutation) this.mutation(data);
    else if (data.source === IncrementalSource.StyleSheetRule) {
      this.rules(data.adds);
      data.replace &&= this.css(data.replace);
      data.replaceSync &&= this.css(data.replaceSync);
    } else if (data.source === IncrementalSource.StyleDeclaration && data.set?.value) {
      data.set.value = this.css(data.set.value);
    } else if (data.source === IncrementalSource.AdoptedStyleSheet) {
      for (const { rules } of data.styles ?? []) this.rules(rules);
    } else if (data.source === IncrementalSource.Font && !data.buffer) data.fontSource = this.css(data.fontSource);
  }

  private mutation({ adds, texts, attributes }: mutationData): void {
    for (const { node, parentId } of adds) this.node(node, parentId);
    for (const text of texts) if (text.value && this.styleTexts.has(text.id)) text.value = this.css(text.value);
    for (const change of attributes) change.attributes = this.attributes(change.id, change.attributes);
  }

  private attributes<A extends Attributes>(id: number, attributes: A): A {
    const { tag = '', recorded = {} } = this.elements.get(id) ?? {};
    const offline = offlineAttributes(tag, attributes, this.standIns);
    if (tag === 'img' && 'src' in attributes)
      offline['data-recorded-src'] = offline.src ? null : attributes.src || null;
    if (tag !== 'link') return offline as A;
    // rrweb cannot read another origin's style sheet. Given its text, it builds a <style> as for any other.
    const { rel, href, disabled } = Object.assign(recorded, attributes);
    const applies =
      /\bstylesheet\b/i.test(String(rel)) && !/\balternate\b/i.test(String(rel)) && typeof disabled !== 'string';
    const changed = !attributes._cssText && ('href' in attributes || 'rel' in attributes);
    const sheet = applies && changed && typeof href === 'string' ? this.standIns.sheet(href) : undefined;
    return { ...offline, ...(sheet && { _cssText: sheet }) } as A;
  }

  private rules(rules: { rule: string }[] = []): void {
    for (const added of rules) added.rule = this.css(added.rule);
  }

  private css(text: string): string {
    return swapInCss(text, (url) => this.standIns.address(url));
  }
}
