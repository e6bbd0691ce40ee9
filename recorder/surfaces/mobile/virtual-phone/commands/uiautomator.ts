import type { Device } from '../device/device.ts';
import type { View, ViewFlag } from '../page/protocol.ts';
import { CommandFailure, notSimulated, type Call } from '../shell/command.ts';
import { shortBounds, windowsOf, type PhoneWindow } from './windows.ts';

const DEFAULT_FILE = '/sdcard/window_dump.xml';
const DECLARATION = "<?xml version='1.0' encoding='UTF-8' standalone='yes' ?>";
const FLAGS = 'checkable checked clickable enabled focusable focused scrollable long-clickable password selected';
const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };
const WINDOW_TYPES = {
  app: 'TYPE_APPLICATION',
  dialog: 'TYPE_APPLICATION',
  keyboard: 'TYPE_INPUT_METHOD',
  status: 'TYPE_SYSTEM',
  navigation: 'TYPE_SYSTEM',
};

/** Android lets one program at a time read the screen. */
const dumping = new WeakSet<Device>();

export async function uiautomator({ args: [verb, ...args], device, create }: Call): Promise<string> {
  if (verb !== 'dump') throw notSimulated(`uiautomator ${verb ?? 'with no subcommand'}`);
  if (dumping.has(device)) {
    throw new CommandFailure('java.lang.IllegalStateException: UiAutomationService already registered!\nKilled', 137);
  }
  const file = args.findLast((arg) => !arg.startsWith('-')) ?? DEFAULT_FILE;
  dumping.add(device);
  try {
    const roots = await device.views();
    if (!device.status.awake) throw new CommandFailure('ERROR: null root node returned by UiTestAutomationBridge.', 0);
    await create(file)(DECLARATION + documentOf(device, roots, args.includes('--windows')));
  } finally {
    dumping.delete(device);
  }
  // Android spells it so, and agents look for it.
  return `UI hierchary dumped to: ${file}\n`;
}

function documentOf(device: Device, roots: View[], everyWindow: boolean): string {
  const windows = windowsOf(device);
  const hierarchyOf = (window: PhoneWindow): string => {
    const nodes = roots.filter((root) => root.window === window.name).map((root) => nodeOf(root, 0, window.package));
    return element('hierarchy', { rotation: device.screen.rotation }, nodes);
  };
  if (!everyWindow)
    return windows
      .filter(({ focused }) => focused)
      .map(hierarchyOf)
      .join('');
  // A dialog takes all touches, so the app under it is not among the windows that can be used.
  const usable = windows.filter(({ name, focused }) => focused || name !== 'app');
  const described = usable.map((window, index) => {
    const { title, box, focused, name } = window;
    const state = { active: focused, focused, 'accessibility-focused': false };
    const place = { id: index + 1, layer: usable.length - 1 - index, type: WINDOW_TYPES[name] };
    return element('window', { index, title, bounds: shortBounds(box), ...state, ...place }, [hierarchyOf(window)]);
  });
  return element('displays', {}, [element('display', { id: 0 }, described)]);
}

/** Within a web view, an id is the page's own and has no package. */
function nodeOf(view: View, index: number, owner: string, idPrefix = `${owner}:id/`): string {
  const has = (flag: string): boolean =>
    flag === 'enabled' ? !has('disabled') : (view.flags?.includes(flag as ViewFlag) ?? false);
  const attributes = {
    index,
    text: view.text ?? '',
    'resource-id': view.id ? idPrefix + view.id : '',
    class: view.className,
    package: owner,
    'content-desc': view.description ?? '',
    ...Object.fromEntries(FLAGS.split(' ').map((flag) => [flag, has(flag)])),
    bounds: shortBounds(view.box),
    hint: view.hint ?? '',
  };
  const innerPrefix = view.frame === undefined ? idPrefix : '';
  return element(
    'node',
    attributes,
    view.children.map((child, at) => nodeOf(child, at, owner, innerPrefix)),
  );
}

function element(name: string, attributes: Record<string, string | number | boolean>, children: string[]): string {
  const written = Object.entries(attributes).map(([key, value]) => ` ${key}="${escaped(String(value))}"`);
  return `<${name}${written.join('')}${children.length > 0 ? `>${children.join('')}</${name}>` : ' />'}`;
}

/** As on Android, a character that XML cannot hold becomes a dot. */
function escaped(text: string): string {
  return text
    .replace(/[&<>"\n\r\t]/g, (sign) => ENTITIES[sign] ?? `&#${sign.charCodeAt(0)};`)
    .replace(/[\p{Cc}\p{Cs}\p{Noncharacter_Code_Point}]/gu, '.');
}
