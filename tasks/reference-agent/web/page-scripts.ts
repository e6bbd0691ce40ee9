/** Resolves once the page has loaded and drawn a frame; a hidden tab draws none, hence the timer. */
export const DRAWN = `new Promise((resolve) => {
  const drawn = () => (requestAnimationFrame(() => setTimeout(resolve)), setTimeout(resolve, 200));
  if (document.readyState === 'loading') addEventListener('DOMContentLoaded', drawn);
  else drawn();
})`;

export const FOCUSED = `(() => {
  let element = document.activeElement;
  for (let inner; (inner = (element?.shadowRoot ?? element?.contentDocument)?.activeElement); ) element = inner;
  return element;
})()`;

/** Called on an element, with a point of the top frame. Gives words for whatever else is there. */
export const COVER = `function (x, y) {
  const words = (hit) => {
    const named = hit.closest('[aria-label], dialog, a, button') ?? hit;
    const name = named.getAttribute('aria-label') ?? named.innerText ?? '';
    return name.trim() ? JSON.stringify(name.trim().replace(/\\s+/g, ' ').slice(0, 80)) : 'a ' + named.localName;
  };
  const chain = [this];
  for (let frame; (frame = chain[0].ownerDocument.defaultView.frameElement); ) chain.unshift(frame);
  for (const element of chain) {
    const hit = element.getRootNode().elementFromPoint(x, y);
    if (!hit) return undefined;
    const passesOn = hit.contains(element) && getComputedStyle(element).pointerEvents === 'none';
    if (!element.contains(hit) && hit.closest('label')?.control !== element && !passesOn) return words(hit);
    const { left, top } = element.getBoundingClientRect();
    [x, y] = [x - left - element.clientLeft, y - top - element.clientTop];
  }
}`;
