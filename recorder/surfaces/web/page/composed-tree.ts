// The page as it is drawn: through open shadow roots and slots.

export function childrenOf(element: Element): Iterable<Node> {
  if (element.shadowRoot) return element.shadowRoot.childNodes;
  const assigned = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
  if (assigned.length > 0) return assigned;
  if (element instanceof HTMLDetailsElement && !element.open) return element.querySelectorAll(':scope > summary');
  return element.childNodes;
}

export function parentOf(element: Element): Element | null {
  const { assignedSlot, parentElement, parentNode } = element;
  return assignedSlot ?? parentElement ?? (parentNode instanceof ShadowRoot ? parentNode.host : null);
}

/** The element, then each one round it. */
export function lineageOf(element: Element): Element[] {
  const lineage: Element[] = [];
  for (let next: Element | null = element; next; next = parentOf(next)) lineage.push(next);
  return lineage;
}

export function focusedElement(): Element | null {
  let element = document.activeElement;
  while (element?.shadowRoot?.activeElement) element = element.shadowRoot.activeElement;
  return element === document.body ? null : element;
}

/** The document and every open shadow root in it. */
export function allRoots(): (Document | ShadowRoot)[] {
  const roots: (Document | ShadowRoot)[] = [document];
  for (const root of roots)
    for (const { shadowRoot } of root.querySelectorAll('*')) if (shadowRoot) roots.push(shadowRoot);
  return roots;
}

export function queryAll(selector: string): Element[] {
  return allRoots().flatMap((root) => [...root.querySelectorAll(selector)]);
}

export function isShown(element: Element): boolean {
  return element.checkVisibility({ checkOpacity: true, checkVisibilityCSS: true });
}

/** Whether nothing inside it can be seen. */
export function hidesContent(element: Element, style: CSSStyleDeclaration): boolean {
  if (style.display === 'none' || style.opacity === '0' || style.contentVisibility === 'hidden') return true;
  if (element.localName === 'noscript') return true;
  if (style.overflow === 'visible' || style.display === 'inline' || style.display === 'contents') return false;
  // The root's and the body's overflow belong to the viewport.
  if (element === document.documentElement || element === document.body) return false;
  const { width, height } = element.getBoundingClientRect();
  return width <= 1 || height <= 1;
}
