import type { Protocol } from 'devtools-protocol';
import type { Point } from '../../core/ui.ts';
import { Tab } from './cdp.ts';
import type { Control, Driver, Observation } from './page-driver.ts';

type AxNode = Protocol.Accessibility.AXNode;

const CONTROL_ROLES =
  /^(button|link|textbox|searchbox|combobox|listbox|option|checkbox|radio|switch|slider|spinbutton|tab|treeitem|menuitem\w*)$/;
const STATES = new Set(['focused', 'disabled', 'checked', 'selected', 'expanded']);
const MODIFIER_BITS = new Map(Object.entries({ Alt: 1, Control: 2, Meta: 4, Shift: 8 }));
/** Chromium acts on a named key only if it comes with its virtual key code. */
const KEY_CODES = new Map(
  Object.entries({
    Backspace: 8,
    Tab: 9,
    Enter: 13,
    Escape: 27,
    PageUp: 33,
    PageDown: 34,
    End: 35,
    Home: 36,
    ArrowLeft: 37,
    ArrowUp: 38,
    ArrowRight: 39,
    ArrowDown: 40,
    Delete: 46,
  }),
);
/** Resolves once the page has loaded and drawn a frame; a hidden tab draws none, hence the timer. */
const DRAWN = `new Promise((resolve) => {
  const drawn = () => (requestAnimationFrame(() => setTimeout(resolve)), setTimeout(resolve, 200));
  if (document.readyState === 'loading') addEventListener('DOMContentLoaded', drawn);
  else drawn();
})`;

/** Sees a tab's top frame through its accessibility tree, and acts with the mouse and keyboard. */
export class BrowserDriver implements Driver {
  private readonly tab: Tab;

  static async connect(cdpUrl: string): Promise<BrowserDriver> {
    return new BrowserDriver(await Tab.connect(cdpUrl));
  }

  private constructor(tab: Tab) {
    this.tab = tab;
  }

  async observe(): Promise<Observation> {
    const drawn = (): Promise<unknown> => this.tab.send('Runtime.evaluate', { expression: DRAWN, awaitPromise: true });
    // A navigation ends the first wait along with its document.
    await drawn().catch(drawn);
    const { nodes } = await this.tab.send('Accessibility.getFullAXTree', {});
    const byId = new Map(nodes.map((node) => [node.nodeId, node]));
    const [root] = nodes;
    const url = root?.properties?.find(({ name }) => name === 'url');
    const seen: Observation = { title: textOf(root?.name), location: textOf(url?.value), controls: [], text: [] };
    const visit = (node: AxNode | undefined, inControl: boolean): void => {
      if (!node) return;
      const role = node.ignored ? '' : textOf(node.role);
      const isControl = CONTROL_ROLES.test(role);
      if (isControl) seen.controls.push(this.control(node));
      else if (role === 'StaticText' && !inControl && textOf(node.name)) seen.text.push(textOf(node.name));
      for (const id of node.childIds ?? []) visit(byId.get(id), inControl || isControl);
    };
    visit(root, false);
    return seen;
  }

  async click({ x, y }: Point): Promise<void> {
    await this.tab.send('Input.dispatchMouseEvent', { type: 'mouseMoved', x, y });
    for (const type of ['mousePressed', 'mouseReleased'] as const)
      await this.tab.send('Input.dispatchMouseEvent', { type, x, y, button: 'left', clickCount: 1 });
  }

  async type(text: string): Promise<void> {
    await this.tab.send('Input.insertText', { text });
  }

  async press(chord: string): Promise<void> {
    const held = chord.split(/\+(?!$)/);
    const key = held.pop() ?? '';
    const single = [...key].length === 1;
    const code = single ? (/[a-z\d ]/i.test(key) ? key.toUpperCase().charCodeAt(0) : 0) : KEY_CODES.get(key);
    if (code === undefined || held.some((name) => !MODIFIER_BITS.has(name))) {
      const known = [...MODIFIER_BITS.keys(), ...KEY_CODES.keys()].join(', ');
      throw new Error(`"${chord}" is not a key. Use single characters and ${known}.`);
    }
    const modifiers = held.reduce((bits, name) => bits | (MODIFIER_BITS.get(name) ?? 0), 0);
    const text = held.some((name) => name !== 'Shift') ? undefined : single ? key : key === 'Enter' ? '\r' : undefined;
    const event = { key, modifiers, windowsVirtualKeyCode: code };
    await this.tab.send('Input.dispatchKeyEvent', { type: text ? 'keyDown' : 'rawKeyDown', text, ...event });
    await this.tab.send('Input.dispatchKeyEvent', { type: 'keyUp', ...event });
  }

  async scroll(pixels: number): Promise<void> {
    const { clientWidth, clientHeight } = (await this.tab.send('Page.getLayoutMetrics')).cssLayoutViewport;
    const middle = { x: clientWidth / 2, y: clientHeight / 2 };
    await this.tab.send('Input.dispatchMouseEvent', { type: 'mouseWheel', ...middle, deltaX: 0, deltaY: pixels });
  }

  close(): void {
    this.tab.close();
  }

  private control({ role, name, value, properties = [], backendDOMNodeId: backendNodeId }: AxNode): Control {
    return {
      role: textOf(role),
      name: textOf(name),
      value: textOf(value) || undefined,
      states: properties
        .filter((each) => STATES.has(each.name) && textOf(each.value) === 'true')
        .map((each) => each.name),
      centre: async () => {
        await this.tab.send('DOM.scrollIntoViewIfNeeded', { backendNodeId });
        const [corners] = (await this.tab.send('DOM.getContentQuads', { backendNodeId })).quads;
        if (!corners) throw new Error('The element is not visible.');
        const [left = 0, top = 0, , , right = 0, bottom = 0] = corners;
        return { x: Math.round((left + right) / 2), y: Math.round((top + bottom) / 2) };
      },
    };
  }
}

function textOf(value: Protocol.Accessibility.AXValue | undefined): string {
  return String(value?.value ?? '').trim();
}
