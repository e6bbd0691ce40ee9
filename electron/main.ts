// The window. The engine is a Node process of its own; all that is shown comes from its server.
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { app } from 'electron';
import { messageOf } from '../core/errors.ts';
import type { WindowLaunch } from '../core/window-bridge.ts';
import { AppWindow, TITLE } from './app-window.ts';
import { confine } from './confine.ts';
import { Engine, tellParent } from './engine.ts';

// Taken before Chromium adds variables of its own, which would reach the agents of an engine that is started here.
const { FAILLAB_WINDOW: written = '{}', FAILLAB_APP_URL: givenUrl, ...env } = process.env;
const launch = JSON.parse(written) as Partial<WindowLaunch>;

/** Each lab has a profile of its own, and so its own storage, its own window place and its own lock. */
function useProfileOf(lab: string): void {
  const profile = path.join(
    app.getPath('userData'),
    'labs',
    createHash('sha256').update(lab).digest('hex').slice(0, 16),
  );
  fs.mkdirSync(profile, { recursive: true });
  app.setPath('userData', profile);
}

async function showApp(): Promise<void> {
  app.setName(TITLE);
  useProfileOf(launch.lab ?? new URL(givenUrl ?? 'about:blank').origin);
  if (!app.requestSingleInstanceLock({ route: launch.route })) return tellParent('handed-over', () => app.exit());
  const engine = new Engine(launch.engine, env);
  let window: AppWindow | undefined;
  let { route } = launch;
  app.on('second-instance', (_event, _arguments, _folder, given) => {
    const wanted = (given as Pick<WindowLaunch, 'route'>).route;
    if (window) window.comeForward(wanted);
    else route = wanted ?? route;
  });
  app.on('before-quit', () => window && (window.quitting = true));
  await app.whenReady();
  confine(() => engine.url && new URL(engine.url).origin);
  engine.on('quit', () => app.quit());
  engine.on(
    'change',
    () => !window && engine.status.state === 'down' && fail(engine.status.why ?? 'The engine has stopped.'),
  );
  engine.on('up', (url) => {
    window ??= new AppWindow(engine, launch.lab, route);
    // A load fails where the engine has died again, which is reported as that.
    window.load(url).then(() => tellParent('shown'), console.error);
  });
  engine.connect(givenUrl);
}

function fail(error: unknown): void {
  console.error(messageOf(error));
  app.exit(1);
}

// The first engine reads these, and may die.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});
// With no graphics device the GPU process fails and starts again, and a page that loads meanwhile may hang or stay blank.
if (process.platform === 'linux' && !fs.existsSync('/dev/dri')) app.disableHardwareAcceleration();
app.on('window-all-closed', () => app.quit());

showApp().catch(fail);
