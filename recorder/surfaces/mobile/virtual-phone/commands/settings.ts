// The commands that read and change the phone's settings.
import { ADB_KEYBOARD, KEYBOARD, NAMESPACES, SWITCHES } from '../../../../../tasks/phone/system-settings.ts';
import { DPI, FORCED_DPI, forcedDpi, isDpi, SIZE } from '../device/model.ts';
import { CommandFailure, lines, notSimulated, type Call } from '../shell/command.ts';
import { withoutUser } from './options.ts';

const INPUT_METHODS = [KEYBOARD, ADB_KEYBOARD];

export async function settings({ args, device }: Call): Promise<string> {
  const [verb, written, name, value] = withoutUser(args);
  if (!/^(get|put|delete|list)$/.test(verb ?? '')) throw new CommandFailure(`Invalid command: ${verb ?? ''}`, 255);
  const namespace = NAMESPACES.find((each) => each === written?.toLowerCase());
  if (!namespace) throw new CommandFailure(`Invalid namespace '${written ?? ''}'`, 255);
  const table = new Map(Object.entries(device.status.settings[namespace]));
  if (verb === 'list') return lines([...table].map(([key, text]) => `${key}=${text}`).sort());
  if (name === undefined || (verb === 'put' && value === undefined)) throw new CommandFailure('Bad arguments', 255);
  if (verb === 'get') return `${table.get(name) ?? 'null'}\n`;
  await device.putSetting(namespace, name, verb === 'put' ? (value ?? null) : null);
  return verb === 'put' ? '' : `Deleted ${table.has(name) ? 1 : 0} rows\n`;
}

export async function ime({ args, device }: Call): Promise<string> {
  const [verb, id = ''] = withoutUser(args);
  const choose = (method: string): Promise<void> => device.putSetting('secure', 'default_input_method', method);
  if (verb === 'list') {
    return lines(INPUT_METHODS.flatMap((each) => (args.includes('-s') ? [each] : [`${each}:`, `  mId=${each}`])));
  }
  if (verb === 'reset') return choose(KEYBOARD).then(() => 'Reset current and enabled IMEs for user #0\n');
  const done = { set: 'selected', enable: 'enabled', disable: 'disabled' }[verb ?? ''];
  if (!done) throw new CommandFailure(`Unknown command: ${verb ?? ''}`, 255);
  if (!INPUT_METHODS.includes(id))
    throw new CommandFailure(`Unknown input method ${id} cannot be ${done} for user #0`, 255);
  if (verb === 'enable') return `Input method ${id}: already enabled for user #0\n`;
  if (verb === 'set') return choose(id).then(() => `Input method ${id} selected for user #0\n`);
  if (device.status.settings.secure.default_input_method === id) await choose(KEYBOARD);
  return `Input method ${id}: now disabled for user #0\n`;
}

export async function svc({ args: [radio = '', verb], device }: Call): Promise<string> {
  const setting = { wifi: SWITCHES.wifi, bluetooth: SWITCHES.bluetooth, data: SWITCHES.mobileData }[radio];
  if (!setting || (verb !== 'enable' && verb !== 'disable')) throw notSimulated(`svc ${radio} ${verb ?? ''}`);
  await device.putSetting(setting.namespace, setting.name, verb === 'enable' ? '1' : '0');
  return '';
}

export async function wm({ args, device }: Call): Promise<string> {
  const [verb, value = 'reset'] = args;
  if (verb === 'dismiss-keyguard') return '';
  if (verb === 'density' && args.length > 1 && (value === 'reset' || isDpi(value)))
    return device.putSetting('secure', FORCED_DPI, value === 'reset' ? null : value).then(() => '');
  const forced = verb === 'density' && forcedDpi(device.status.settings);
  const report = { size: `${SIZE.width}x${SIZE.height}`, density: `${DPI}` }[verb ?? ''];
  if (!report || value !== 'reset') throw notSimulated(`wm ${args.join(' ')}`);
  return args.length > 1 ? '' : `Physical ${verb}: ${report}\n${forced ? `Override density: ${forced}\n` : ''}`;
}
