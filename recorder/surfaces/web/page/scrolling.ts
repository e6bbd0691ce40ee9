import { report } from './channel.ts';
import { lineageOf } from './composed-tree.ts';
import { targetOf } from './elements.ts';

const reported = new WeakMap<Element, string>();

export function reportScroll(element: Element): void {
  const { scrollLeft: left, scrollTop: top } = element;
  const position = `${left} ${top}`;
  if ((reported.get(element) ?? '0 0') === position) return;
  reported.set(element, position);
  report({ kind: 'scroll', target: targetOf(element), left, top });
}

/** Scroll events wait for the next frame, which may come after the click that the scroll was made for. */
export function reportScrollAround(element: Element): void {
  lineageOf(element).forEach(reportScroll);
}
