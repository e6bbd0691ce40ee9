import type { Elsewhere } from './reports.ts';

/** The browser's id for the frame that each iframe holds, which only the lab can find out. */
export const frameIds = new WeakMap<Element, string>();

/** An id that a person wrote. Generated ones differ from run to run. */
const WRITTEN_ID = /^[a-z][a-z_-]*\d{0,2}$/i;

/** One selector for the document, and one for each shadow root on the way down. */
export function pathOf(element: Element): string[] {
  const root = element.getRootNode();
  const steps: string[] = [];
  for (let next: Element | null = element; next; next = next.parentElement) {
    const id = next.getAttribute('id') ?? '';
    if (WRITTEN_ID.test(id) && (root as ParentNode).querySelectorAll(`#${id}`).length === 1) {
      steps.unshift(`#${id}`);
      break;
    }
    let position = 1;
    for (let sibling = next.previousElementSibling; sibling; sibling = sibling.previousElementSibling) {
      if (sibling.localName === next.localName) position++;
    }
    steps.unshift(`${CSS.escape(next.localName)}:nth-of-type(${position})`);
    if (!next.parentElement && root instanceof ShadowRoot) steps.unshift(':host');
  }
  return [...(root instanceof ShadowRoot ? pathOf(root.host) : []), steps.join(' > ')];
}

export function follow(path: string[], root: Document | ShadowRoot = document): Element | Elsewhere | null {
  const [selector, ...rest] = path;
  const element = selector === undefined ? null : root.querySelector(selector);
  if (!element || rest.length === 0) return element;
  const frame = frameIds.get(element);
  if (frame !== undefined) return { frame, path: rest };
  return element.shadowRoot && follow(rest, element.shadowRoot);
}
