import { XMLParser } from 'fast-xml-parser';
import { z } from 'zod';
import { messageOf } from './errors.ts';
import { hasState, type Box, type UiNode, type UiState } from './ui.ts';

export interface Dump {
  /** The active window, named by its package. */
  tree: UiNode;
  /** The windows over it, such as the keyboard and the system's bars, the topmost last. Only `--windows` gives them. */
  overlays: UiNode[];
  /** Quarter turns from the device's natural orientation. */
  rotation: number;
}

interface View {
  $?: Record<string, string>;
  node?: View[];
}
const viewSchema: z.ZodType<View> = z.object({
  $: z.record(z.string(), z.string()).optional(),
  node: z.lazy(() => z.array(viewSchema)).optional(),
});

const windowSchema = z.object({
  $: z.record(z.string(), z.string()),
  hierarchy: viewSchema.optional().catch(undefined),
  /** Its menus and other child windows. */
  get window() {
    return z.array(windowSchema).optional();
  },
});
const displaySchema = z.object({ window: z.array(windowSchema).optional() });
const documentSchema = z.object({
  hierarchy: viewSchema.optional(),
  displays: z.object({ display: z.array(displaySchema) }).optional(),
});

export const KEYBOARD = 'Keyboard';

const parser = new XMLParser({
  ignoreAttributes: false,
  attributeNamePrefix: '',
  attributesGroupName: '$',
  trimValues: false,
  // Android writes new lines and emoji as numbered entities.
  htmlEntities: true,
  maxNestedTags: 1000,
  isArray: (name) => ['node', 'window', 'display'].includes(name),
});

/** By the end of a view's class name. The first that fits wins. */
const ROLES: [RegExp, string][] = [
  [/(EditText|AutoCompleteTextView|SearchAutoComplete)$/, 'textbox'],
  [/(Switch(Compat|Material)?|ToggleButton)$/, 'switch'],
  [/RadioButton$/, 'radio'],
  [/(CheckBox|CheckedTextView)$/, 'checkbox'],
  [/Button$/, 'button'],
  [/Spinner$/, 'combobox'],
  [/(SeekBar|RatingBar|Slider)$/, 'slider'],
  [/ProgressBar$/, 'progressbar'],
  [/NumberPicker$/, 'spinbutton'],
  [/(ListView|RecyclerView)$/, 'list'],
  [/GridView$/, 'grid'],
  [/(TabWidget|TabLayout)$/, 'tablist'],
  [/(\$Tab|TabView)$/, 'tab'],
  [/Toolbar$/, 'toolbar'],
  [/Dialog$/, 'dialog'],
  [/WebView$/, 'document'],
];
const CONTROLS = new Set(['textbox', 'switch', 'radio', 'checkbox', 'button', 'combobox', 'slider', 'tab']);

/** Reads what `uiautomator dump` writes. Whatever the command printed round the XML is ignored. */
export function parseDump(output: string): Dump {
  const { hierarchy, displays } = readXml(output);
  const windows = windowsIn(displays?.display[0] ?? {}).toSorted((a, b) => Number(a.$.layer) - Number(b.$.layer));
  const active = windows.find(({ $ }) => $.active === 'true') ?? windows.find(({ $ }) => $.focused === 'true');
  const root = hierarchy ?? active?.hierarchy;
  if (!root) throw new Error('uiautomator gave no active window');
  const overlays = windows.slice(active ? windows.indexOf(active) + 1 : 0).map(({ $, hierarchy: views }): UiNode => {
    const name = $.type === 'TYPE_INPUT_METHOD' ? KEYBOARD : ($.title ?? '');
    return { role: 'application', name, box: boxOf($.bounds), children: views?.node?.flatMap(nodesOf) };
  });
  const views = root.node ?? [];
  const tree: UiNode = {
    role: 'window',
    name: views[0]?.$?.package ?? '',
    box: around(views.map((view) => boxOf(view.$?.bounds))),
    children: views.flatMap(nodesOf),
  };
  return { tree, overlays, rotation: Number(root.$?.rotation) || 0 };
}

function windowsIn({ window = [] }: z.infer<typeof displaySchema>): z.infer<typeof windowSchema>[] {
  return window.flatMap((each) => [each, ...windowsIn(each)]);
}

function readXml(output: string): z.infer<typeof documentSchema> {
  const opening = /<(hierarchy|displays)\b/.exec(output);
  if (!opening) throw new Error(`uiautomator gave no tree: ${firstLine(output) || 'it printed nothing'}`);
  const closing = `</${opening[1]}>`;
  const end = output.lastIndexOf(closing);
  if (end === -1) throw new Error("uiautomator's tree is empty or cut short");
  try {
    return documentSchema.parse(parser.parse(output.slice(opening.index, end + closing.length), true));
  } catch (error) {
    throw new Error(`uiautomator's tree cannot be read: ${firstLine(messageOf(error))}`, { cause: error });
  }
}

/** A bare layout gives its children in its own place. */
function nodesOf({ $: view = {}, node = [] }: View): UiNode[] {
  const children = node.flatMap(nodesOf);
  const box = boxOf(view.bounds);
  if (view['visible-to-user'] === 'false' || box.width <= 0 || box.height <= 0) return children;

  const { text = '', hint = '', 'content-desc': description = '', 'resource-id': id } = view;
  const is = (attribute: string): boolean => view[attribute] === 'true';
  const touchable = is('clickable') || is('long-clickable') || is('checkable');
  const known = ROLES.find(([pattern]) => pattern.test(view.class ?? ''))?.[1];
  const editable = known === 'textbox';
  const own = description || (editable ? hint : text);
  // A row that takes the touch is known by its first words.
  const pressable = known ? CONTROLS.has(known) && !editable : touchable && !is('scrollable');
  const name = own || (pressable ? firstWords(children) : '');
  const role = known ?? plainRole(view, pressable && name !== '');

  const flags: [UiState, boolean][] = [
    ['interactive', touchable || CONTROLS.has(role)],
    ['editable', editable],
    ['password', is('password')],
    ['focused', is('focused')],
    ['disabled', view.enabled === 'false'],
    ['checked', is('checked')],
    ['selected', is('selected')],
    ['scrollable', is('scrollable')],
  ];
  const states = flags.filter(([, holds]) => holds).map(([state]) => state);
  if (role === 'generic' && !name && !touchable && !is('scrollable') && (children.length > 0 || !id)) return children;
  // An empty field gives its hint as its text.
  const value = editable ? (text === hint ? '' : text) : text && text !== name ? text : undefined;
  return [
    {
      role,
      name,
      box,
      ...(name && !editable && name !== text && { undrawnName: true }),
      ...(value !== undefined && { value }),
      ...(states.length > 0 && { states }),
      ...(id && { id }),
      ...(children.length > 0 && { children }),
    },
  ];
}

function plainRole(view: Record<string, string>, pressable: boolean): string {
  const pictured = /Image(View)?$/.test(view.class ?? '');
  if (view.checkable === 'true') return 'checkbox';
  if (pressable || (pictured && view.clickable === 'true')) return 'button';
  if (pictured) return 'img';
  return view.text ? 'text' : 'generic';
}

function firstWords(nodes: UiNode[]): string {
  const wordsOf = (node: UiNode): string => node.name || firstWords(node.children ?? []);
  const passive = nodes.filter((node) => !hasState(node, 'interactive'));
  return passive.map(wordsOf).find(Boolean) ?? '';
}

/** From `[left,top][right,bottom]`. */
export function boxOf(bounds = ''): Box {
  const [x = 0, y = 0, right = 0, bottom = 0] = bounds.match(/-?\d+/g)?.map(Number) ?? [];
  return { x, y, width: right - x, height: bottom - y };
}

function around(boxes: Box[]): Box {
  if (boxes.length === 0) return boxOf();
  const [x, y] = [Math.min(...boxes.map((box) => box.x)), Math.min(...boxes.map((box) => box.y))];
  const right = Math.max(...boxes.map((box) => box.x + box.width));
  return { x, y, width: right - x, height: Math.max(...boxes.map((box) => box.y + box.height)) - y };
}

function firstLine(text: string): string {
  return text.trim().split('\n')[0]?.slice(0, 200) ?? '';
}
