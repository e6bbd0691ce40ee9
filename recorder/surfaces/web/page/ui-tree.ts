import { childrenOf, hidesContent } from './composed-tree.ts';
import { boxOf, isEditable, isInteractive, isOffscreen, isScrollable, nodeOf, roleOf, tidy } from './elements.ts';
import { frameIds, pathOf } from './paths.ts';
import type { FrameNode, FrameSnapshot } from './reports.ts';

const MAX_NODES = 3000;
const MAX_OFFSCREEN_NODES = 500;
const MAX_TEXT = 500;
const MAX_VALUE = 10_000;

/** This frame's UI tree. `onRoot` is told of each open shadow root on the way. */
export function captureTree(onRoot: (root: ShadowRoot) => void): Pick<FrameSnapshot, 'tree' | 'frames'> {
  const frames: FrameSnapshot['frames'] = {};
  const range = document.createRange();
  const tree: FrameNode = {
    role: 'document',
    name: tidy(document.title),
    box: { x: 0, y: 0, width: innerWidth, height: innerHeight },
  };
  let nodes = 0;
  let offscreenNodes = 0;

  /** Whether a size limit leaves it out. What is in view goes last. */
  const overLimit = (rect: () => DOMRect): boolean => {
    const over = nodes >= MAX_NODES || (offscreenNodes >= MAX_OFFSCREEN_NODES && isFarOff(rect()));
    if (over) tree.truncated = true;
    return over;
  };

  const counted = (node: FrameNode): FrameNode => {
    nodes++;
    if (node.states?.includes('offscreen')) offscreenNodes++;
    return node;
  };

  const visitText = (text: Text): FrameNode[] => {
    const name = tidy(text.data, MAX_TEXT);
    if (!name) return [];
    range.selectNodeContents(text);
    const rect = range.getBoundingClientRect();
    if (rect.width === 0 || overLimit(() => rect)) return [];
    const box = boxOf(rect);
    return [counted({ role: 'text', name, box, states: isOffscreen(box) ? ['offscreen'] : undefined })];
  };

  const visitChildren = (element: Element, visible: boolean): FrameNode[] =>
    [...childrenOf(element)].flatMap((child) => {
      if (child instanceof Element) return visit(child);
      return child instanceof Text && visible ? visitText(child) : [];
    });

  const visit = (element: Element): FrameNode[] => {
    if (overLimit(() => element.getBoundingClientRect())) return [];
    const style = getComputedStyle(element);
    const role = roleOf(element);
    // A transparent control, such as a restyled checkbox, still takes input.
    const transparentControl = style.opacity === '0' && style.display !== 'none' && element instanceof HTMLInputElement;
    if (hidesContent(element, style) && !transparentControl) return [];
    if (element.shadowRoot) onRoot(element.shadowRoot);
    const visible = style.visibility === 'visible';
    if (!visible || !matters(element, role, style)) return visitChildren(element, visible);

    const node = counted(nodeOf(element, role, MAX_VALUE));
    const frame = frameIds.get(element);
    if (frame !== undefined) {
      const x = node.box.x + element.clientLeft + parseFloat(style.paddingLeft);
      const y = node.box.y + element.clientTop + parseFloat(style.paddingTop);
      frames[frame] = { box: { ...node.box, x, y }, path: pathOf(element) };
      return [{ ...node, frame }];
    }
    const children =
      element instanceof HTMLSelectElement
        ? optionsOf(element, node)
        : isEditable(element)
          ? []
          : visitChildren(element, true);
    const onlyRepeatsName = children.length === 1 && children[0]?.role === 'text' && children[0].name === node.name;
    return [children.length === 0 || onlyRepeatsName ? node : { ...node, children }];
  };

  tree.children = document.documentElement ? visit(document.documentElement) : [];
  return { tree, frames };
}

/** An empty box says nothing of where its content is. */
function isFarOff(rect: DOMRect): boolean {
  return rect.height > 0 && isOffscreen(rect);
}

function matters(element: Element, role: string, style: CSSStyleDeclaration): boolean {
  if (role === 'document') return false;
  if (role !== 'generic' || element.hasAttribute('aria-label') || frameIds.has(element)) return true;
  return style.position === 'fixed' || isInteractive(element, role) || isScrollable(element, style);
}

function optionsOf(select: HTMLSelectElement, { box }: FrameNode): FrameNode[] {
  return [...select.options].slice(0, 100).map(({ label, value, selected }) => {
    return { role: 'option', name: tidy(label), value, box, states: selected ? ['selected'] : undefined };
  });
}
