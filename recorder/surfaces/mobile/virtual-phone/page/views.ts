// A document as Android's views.
import { childrenOf, hidesContent } from '../../../web/page/composed-tree.ts';
import { accessibleName, isEditable, isInteractive, isScrollable, nodeOf } from '../../../web/page/elements.ts';
import { roleOf, shownText, tidy } from '../../../web/page/elements.ts';
import type { Box, UiState } from '../../../../../core/ui.ts';
import type { View, ViewFlag, WindowInfo } from './protocol.ts';

const MAX_TEXT = 10_000;
const CLASSES: Record<string, string> = {
  button: 'Button',
  checkbox: 'CheckBox',
  combobox: 'Spinner',
  grid: 'GridView',
  heading: 'TextView',
  img: 'ImageView',
  list: 'ListView',
  listbox: 'ListView',
  progressbar: 'ProgressBar',
  radio: 'RadioButton',
  radiogroup: 'RadioGroup',
  slider: 'SeekBar',
  switch: 'Switch',
  table: 'GridView',
  tablist: 'TabWidget',
};
const FLAGS: Partial<Record<UiState, ViewFlag[]>> = {
  interactive: ['clickable', 'focusable'],
  editable: ['clickable', 'focusable', 'long-clickable'],
  password: ['password'],
  focused: ['focused'],
  disabled: ['disabled'],
  checked: ['checked'],
  selected: ['selected'],
  scrollable: ['scrollable'],
};

export function documentViews(): View[] {
  const root = document.documentElement;
  const children = root ? viewsOf(root) : [];
  if (window === top) return children;
  const scrolls = root && (root.scrollHeight > innerHeight + 1 || root.scrollWidth > innerWidth + 1);
  const box = { x: 0, y: 0, width: innerWidth, height: innerHeight };
  const flags: ViewFlag[] = scrolls ? ['focusable', 'scrollable'] : ['focusable'];
  return [{ className: 'android.webkit.WebView', box, text: tidy(document.title), flags, clips: true, children }];
}

export function placeAmong(parent: Window, frame: Window | null): number {
  return Array.from({ length: parent.length }, (_, index) => parent[index]).findIndex((each) => each === frame);
}

function viewsOf(element: Element): View[] {
  const style = getComputedStyle(element);
  // A transparent control, such as a restyled checkbox, still takes input.
  if (hidesContent(element, style) && !(element instanceof HTMLInputElement && element.checkVisibility())) return [];
  if (element.hasAttribute('inert') || element.ariaHidden === 'true') return [];
  const visible = style.visibility === 'visible';
  const children = (): View[] =>
    [...childrenOf(element)].flatMap((child) => {
      if (child instanceof Element) return viewsOf(child);
      return child instanceof Text && visible ? textView(child) : [];
    });
  const role = roleOf(element);
  if (!visible || role === 'document') return children();
  if (element instanceof HTMLIFrameElement) return [frameView(element)];

  const window = element.getAttribute('data-window') as WindowInfo['name'] | null;
  const box = exactBox(element.getBoundingClientRect());
  if (window && self === top) {
    return [{ className: 'android.widget.FrameLayout', box, window, clips: true, children: children() }];
  }
  const clips = style.overflow !== 'visible' && style.display !== 'inline' && style.display !== 'contents';
  const named = element.id !== '' || element.hasAttribute('aria-label');
  if (role === 'generic' && !named && !clips && !isInteractive(element, role)) return children();
  const leaf = isEditable(element) || element instanceof HTMLSelectElement;
  const view = { ...describe(element, role, style), box, clips, children: leaf ? [] : children() };
  return [withOwnText(view)];
}

function describe(element: Element, role: string, style: CSSStyleDeclaration): Omit<View, 'box' | 'children'> {
  const { id, value, states = [] } = nodeOf(element, role, MAX_TEXT);
  const flags = states.flatMap((state) => FLAGS[state] ?? []);
  if (/^(checkbox|radio|switch)$/.test(role)) flags.push('checkable');
  const name = accessibleName(element, role);
  if (isEditable(element)) {
    const text = flags.includes('password') ? '•'.repeat(value?.length ?? 0) : value;
    const hint = element.getAttribute('placeholder') ?? undefined;
    return { className: 'android.widget.EditText', id, flags, text, description: name, hint };
  }
  const kind = CLASSES[role] ?? (isScrollable(element, style) ? 'ScrollView' : undefined);
  const className = kind ? `android.widget.${kind}` : 'android.view.View';
  if (element instanceof HTMLSelectElement) {
    return { className, id, flags, text: element.selectedOptions[0]?.label, description: name };
  }
  // A name that is drawn is text. One that is only spoken is a description.
  const drawn = element instanceof HTMLInputElement ? role !== 'slider' : name === shownText(element);
  const control = flags.includes('clickable');
  // The name of a control that holds a field has the field's content in it.
  const holdsField = element.querySelector('input, textarea, [contenteditable]') !== null;
  if (drawn && !(control && holdsField)) return { className, id, flags, text: control ? name : undefined };
  return { className, id, flags, text: value, description: name };
}

/** An element that holds nothing but some words is one view. */
function withOwnText(view: View): View {
  const [only, ...others] = view.children;
  const bare = only?.className === 'android.widget.TextView' && !only.id && !only.flags?.length;
  if (!bare || others.length > 0 || only.children.length > 0 || view.flags?.includes('scrollable')) return view;
  const className = view.className === 'android.view.View' ? only.className : view.className;
  return { ...view, className, text: only.text, children: [] };
}

function textView(node: Text): View[] {
  const text = tidy(node.data, MAX_TEXT);
  if (!text) return [];
  const range = document.createRange();
  range.selectNodeContents(node);
  return [{ className: 'android.widget.TextView', box: exactBox(range.getBoundingClientRect()), text, children: [] }];
}

function frameView(element: HTMLIFrameElement): View {
  const { x, y } = element.getBoundingClientRect();
  const { clientLeft, clientTop, clientWidth: width, clientHeight: height } = element;
  const box = { x: x + clientLeft, y: y + clientTop, width, height };
  const frame = placeAmong(window, element.contentWindow);
  return { className: 'android.widget.FrameLayout', box, frame, clips: true, children: [] };
}

function exactBox({ x, y, width, height }: DOMRect): Box {
  return { x, y, width, height };
}
