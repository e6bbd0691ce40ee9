import { LabFault, messageOf } from '../../../../core/errors.ts';
import type { TaskOn } from '../../../../core/task.ts';
import type { Wda } from '../../../taps/wda/wda.ts';
import type { SurfaceOptions } from '../../surface.ts';

const LEAVING_PATIENCE_MS = 5000;

/** Resets as the task says, and brings its app to the front. */
export async function showStartScreen(
  wda: Wda,
  { task, commands, scope, signal }: SurfaceOptions<TaskOn<'mobile'>>,
): Promise<void> {
  const { wda: url, app, reset = 'restart' } = task.start;
  if (typeof reset === 'object')
    await commands.mustSucceed('reset', reset.command, { env: { FAILLAB_WDA_URL: url }, signal });
  const attempt = (step: Promise<unknown>, problem: string, fix: string): Promise<unknown> =>
    step.catch((error: unknown) => {
      throw error instanceof LabFault
        ? error
        : new LabFault(`${problem}: ${messageOf(error).replace(/\.$/, '')}. ${fix}.`);
    });

  if ((await wda.ask('GET', '/wda/locked')) === true)
    await attempt(wda.ask('POST', '/wda/unlock'), 'The device is locked', 'Unlock it');
  // A session that was left open has settings of its own, but ending it may quit its app, which is a reset.
  if (reset === 'restart' || wda.session === undefined) {
    await attempt(wda.ask('POST', '/session', { capabilities: {} }), 'WebDriverAgent opened no session', 'Restart it');
    const own = wda.session;
    scope.defer(async () => {
      if (wda.session === own)
        await wda.ask('DELETE', `/session/${own}`, undefined, LEAVING_PATIENCE_MS).catch(() => {});
    });
  }
  if (app === undefined) {
    if (reset === 'restart') await wda.ask('POST', '/wda/homescreen');
    return;
  }
  const command = async (verb: string): Promise<unknown> =>
    attempt(
      wda.ask('POST', await wda.inSession(`/wda/apps/${verb}`), { bundleId: app }),
      `The app ${app} did not start`,
      'Install it, or correct start.app',
    );
  if (reset === 'restart') await command('terminate');
  await command('launch');
}
