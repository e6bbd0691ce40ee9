import { XMLParser } from 'fast-xml-parser';
import { messageOf } from '../../../../core/errors.ts';
import { isFields, parseJson, type Fields } from '../../../../core/json.ts';
import type { Box, UiNode, UiState } from '../../../../core/ui.ts';
import { fields, items, string } from '../../../taps/model/dialects/json.ts';
import { amount } from '../../../taps/wda/touches.ts';

/** One XCUIElement, from either format. */
interface Element {
  /** Without `XCUIElementType`. */
  type: string;
  attributes: Fields;
  children: Element[];
}

const TYPES_BY_ROLE = {
  window: 'Application',
  button: 'Button Key Icon ToolbarButton MenuButton PopUpButton',
  cell: 'Cell',
  textbox: 'TextField SecureTextField TextView',
  searchbox: 'SearchField',
  switch: 'Switch Toggle',
  checkbox: 'CheckBox',
  radio: 'RadioButton',
  link: 'Link',
  slider: 'Slider PageIndicator',
  combobox: 'PickerWheel',
  tab: 'Tab',
  menuitem: 'MenuItem',
  text: 'StaticText',
  img: 'Image Map',
  alertdialog: 'Alert',
  dialog: 'Sheet Dialog Popover',
  list: 'Table CollectionView',
  navigation: 'NavigationBar',
  tablist: 'TabBar SegmentedControl',
  toolbar: 'Toolbar',
  menu: 'Menu',
  progressbar: 'ProgressIndicator ActivityIndicator',
  document: 'WebView',
  group: 'Keyboard Picker DatePicker Stepper',
};
const ROLES = new Map(
  Object.entries(TYPES_BY_ROLE).flatMap(([role, types]) => types.split(' ').map((type) => [type, role])),
);
const CONTROLS = new Set(
  'button cell textbox searchbox switch checkbox radio link slider combobox tab menuitem'.split(' '),
);
const TOGGLES = new Set(['switch', 'checkbox', 'radio']);
const SCROLLERS = new Set(['Table', 'CollectionView', 'ScrollView']);

const parser = new XMLParser({
  preserveOrder: true,
  ignoreAttributes: false,
  ignoreDeclaration: true,
  attributeNamePrefix: '',
  trimValues: false,
  // New lines in labels come as numbered entities.
  htmlEntities: true,
  maxNestedTags: 1000,
});

/** Reads `/source` in XML or JSON, as WebDriverAgent gives it or wrapped by Appium. Its boxes are in points. */
export function parseSource(source: unknown): UiNode {
  const json = typeof source === 'string' ? parseJson(source) : source;
  const root = isFields(json)
    ? fromJson(fields(json.value).type ? fields(json.value) : json)
    : xmlRoot(string(source) ?? '');
  if (!root?.type) throw new Error("WebDriverAgent's /source holds no element");
  const { label, name } = root.attributes;
  return {
    role: 'window',
    name: (string(label) || string(name) || '').trim(),
    box: boxOf(root.attributes),
    children: root.children.flatMap(nodesOf),
  };
}

export function roleOf(type: string): string {
  return ROLES.get(shortType(type)) ?? 'generic';
}

export function boxOf({ x, y, width, height }: Fields): Box {
  return { x: amount(x), y: amount(y), width: amount(width), height: amount(height) };
}

function shortType(type: string): string {
  return type.replace(/^XCUIElementType/, '');
}

function xmlRoot(xml: string): Element | undefined {
  try {
    const [top] = fromXml(parser.parse(xml, true));
    return top?.type === 'AppiumAUT' ? top.children[0] : top;
  } catch (error) {
    throw new Error(`WebDriverAgent's /source cannot be read: ${messageOf(error).slice(0, 200)}`, { cause: error });
  }
}

function fromXml(nodes: unknown): Element[] {
  return items(nodes).flatMap(({ ':@': attributes, '#text': text, ...tag }) =>
    Object.entries(tag).map(([type, children]) => ({
      type: shortType(type),
      attributes: fields(attributes),
      children: fromXml(children),
    })),
  );
}

function fromJson({ type, rect, isVisible, isEnabled, children, ...rest }: Fields): Element {
  const attributes = { ...rest, ...fields(rect), visible: isVisible, enabled: isEnabled };
  return { type: shortType(string(type) ?? ''), attributes, children: items(children).map(fromJson) };
}

/** A bare or hidden element gives its children in its own place: XCTest calls many a shown element's parent hidden. */
function nodesOf({ type, attributes, children: below }: Element): UiNode[] {
  const children = below.flatMap(nodesOf);
  const box = boxOf(attributes);
  const text = (key: string): string =>
    typeof attributes[key] === 'number' ? String(attributes[key]) : (string(attributes[key]) ?? '');
  const isOff = (key: string): boolean => attributes[key] === false || ['false', '0'].includes(text(key));
  if (isOff('visible') || box.width <= 0 || box.height <= 0) return children;

  const role = roleOf(type);
  const editable = role === 'textbox' || role === 'searchbox';
  const [label, placeholder] = [text('label'), text('placeholderValue')];
  // `name` is the accessibility identifier where there is one, and else the label.
  const id = text('name') === label ? '' : text('name');
  const firstWords = role === 'cell' ? children.find((child) => child.role === 'text')?.name : undefined;
  const name =
    (role === 'text' && text('value')) || label || placeholder || firstWords || (role === 'generic' ? '' : id);
  if (role === 'generic' && !name && !SCROLLERS.has(type) && (children.length > 0 || !id)) return children;

  const on = text('value') === '1';
  const flags: [UiState, boolean][] = [
    ['interactive', CONTROLS.has(role)],
    ['editable', editable],
    ['password', type === 'SecureTextField'],
    ['disabled', isOff('enabled')],
    ['checked', TOGGLES.has(role) && on],
    ['selected', (role === 'button' && on) || /\bSelected\b/.test(text('traits'))],
    ['scrollable', SCROLLERS.has(type)],
  ];
  const states = flags.flatMap(([state, holds]) => (holds ? state : []));
  // An empty field gives its placeholder as its value.
  const value = text('value') === placeholder ? '' : text('value');
  const hasValue = editable || (value !== '' && value !== name && !TOGGLES.has(role) && !(role === 'button' && on));
  return [
    {
      role,
      name,
      box,
      ...(hasValue && { value }),
      ...(states.length > 0 && { states }),
      ...(id && { id }),
      ...(children.length > 0 && { children }),
    },
  ];
}
