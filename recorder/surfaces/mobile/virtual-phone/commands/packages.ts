// `pm`, which is also `cmd package`.
import type { AppListing } from '../../../../../tasks/phone/apps.ts';
import { LAUNCHER } from '../page/protocol.ts';
import { CommandFailure, lines, notSimulated, type Call } from '../shell/command.ts';
import { readIntent, resolveIntent } from './intent.ts';
import { withoutUser } from './options.ts';

function isSystemApp(app: AppListing): boolean {
  return app === LAUNCHER || app.package.startsWith('com.android.');
}

export function apkPathOf(app: AppListing): string {
  return `${isSystemApp(app) ? '/system' : '/data'}/app/${app.package}/base.apk`;
}

export async function pm({ args: written, device }: Call): Promise<string | number> {
  const [verb = '', ...args] = withoutUser(written);
  const app = device.apps.find((each) => each.package === args.at(-1));
  switch (verb) {
    case 'list':
      if (!/^packages?$/.test(args[0] ?? '')) throw notSimulated(`pm list ${args[0] ?? ''}`);
      return listPackages(device.apps, args.slice(1));
    case 'path':
      return app ? `package:${apkPathOf(app)}\n` : 1;
    case 'clear':
      if (!app) throw new CommandFailure('Failed');
      await device.stop(app, true);
      return 'Success\n';
    case 'resolve-activity': {
      const found = resolveIntent(readIntent(args), device.apps)?.app;
      return found ? describeActivity(found, args) : 'No activity found\n';
    }
    default:
      if (!verb.includes('install')) throw notSimulated(`pm ${verb}`);
      throw new CommandFailure('Failure [INSTALL_FAILED_INVALID_APK: the virtual phone runs no APKs]');
  }
}

function listPackages(apps: AppListing[], args: string[]): string {
  const filter = args.find((arg) => !arg.startsWith('-')) ?? '';
  const listed = apps.filter(
    (app) => app.package.includes(filter) && !args.includes('-d') && !args.includes(isSystemApp(app) ? '-3' : '-s'),
  );
  return lines(listed.map((app) => `package:${args.includes('-f') ? `${apkPathOf(app)}=` : ''}${app.package}`));
}

function describeActivity(app: AppListing, args: string[]): string {
  const component = `${app.package}/${app.activity}`;
  const match = 'priority=0 preferredOrder=0 match=0x108000 specificIndex=-1 isDefault=true';
  if (args.includes('--components')) return lines([component]);
  if (args.includes('--brief')) return lines([match, component]);
  return lines([match, 'ActivityInfo:', `  name=${app.package}${app.activity}`, `  packageName=${app.package}`]);
}
