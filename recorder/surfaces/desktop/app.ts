import { LabFault, messageOf } from '../../../core/errors.ts';
import type { Command } from '../../../core/oracle.ts';
import { tailOf, type Exit } from '../../process/scope.ts';
import { Secrets } from '../../secrets.ts';
import { until } from '../../waiting.ts';
import type { SurfaceOptions } from '../surface.ts';
import type { LayoutLog } from './layout.ts';

const WINDOW_PATIENCE_MS = 60_000;

/** Starts the task's app, and resolves to its process group once a new window is shown and has the focus. */
export async function startApp(
  command: Command,
  env: NodeJS.ProcessEnv,
  layouts: LayoutLog,
  { commands, scope, sink, signal }: SurfaceOptions,
): Promise<number | undefined> {
  const earlier = new Set(layouts.current.windows.map(({ id }) => id));
  const { child, exited } = commands.start(scope, command, { env, stdio: ['ignore', 'ignore', 'pipe'] });
  const errors = tailOf(child.stderr, 400);
  let closing = false;
  let failure: Exit | undefined;
  scope.defer(() => void (closing = true));
  void exited.then((exit) => {
    // A launcher ends well, and leaves the app to open its window.
    if (exit.code !== 0) failure = exit;
    if (!closing && !exit.error) sink.emit({ type: 'app.exit', code: exit.code, signal: exit.signal });
  });

  const ready = (): boolean => layouts.current.active?.shown === true && !earlier.has(layouts.current.active.id);
  await until(() => ready() || failure !== undefined, WINDOW_PATIENCE_MS, signal);
  if (ready()) return child.pid;
  const app = `The task's app \`${[command].flat()[0]}\``;
  if (failure?.error)
    throw new LabFault(`${app} could not be run: ${messageOf(failure.error)}. Install it, or correct start.command.`);
  const what = failure
    ? `ended (${failure.signal ?? `exit ${failure.code}`}) before it opened a window`
    : `opened no window that took the focus within ${WINDOW_PATIENCE_MS / 1000}s`;
  const said = new Secrets(process.env).hide(errors());
  throw new LabFault(`${app} ${what}. ${said ? `It said: ${said}` : 'Check start.command.'}`);
}
