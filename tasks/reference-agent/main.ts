import { messageOf } from '../../core/errors.ts';
import type { SurfaceKind } from '../../core/ui.ts';
import type { Connect } from './driver.ts';
import { guardsWithout } from './guards/guards.ts';
import { runAgent } from './loop.ts';
import { chatModel } from './model.ts';
import { readOptions } from './options.ts';
import { setting } from './setting.ts';

/** Only the driver that is needed is loaded, which keeps the start quick. */
const DRIVERS: Record<SurfaceKind, () => Promise<Connect>> = {
  web: async () => (await import('./web/driver.ts')).connectBrowser,
  desktop: async () => (await import('./desktop/driver.ts')).connectDesktop,
  mobile: async () => (await import('./mobile/driver.ts')).connectPhone,
};

/** A user's own display or phone may be in the environment too, so a doubtful case is not guessed at. */
function givenSurface({ env } = process): SurfaceKind {
  if (env.FAILLAB_CDP_URL) return 'web';
  const phone = Boolean(env.ADB_SERVER_SOCKET && env.ANDROID_SERIAL);
  if (phone === Boolean(env.DISPLAY_NUM)) throw new Error('It is not clear what to drive. Give --surface.');
  return phone ? 'mobile' : 'desktop';
}

try {
  const options = readOptions(process.argv);
  const instruction = setting('FAILLAB_INSTRUCTION');
  const model = chatModel({
    baseUrl: setting('OPENAI_BASE_URL'),
    apiKey: process.env.OPENAI_API_KEY,
    // A real provider rejects this name, and so says that one must be chosen.
    model: process.env.OPENAI_MODEL || 'scripted',
    maxTokens: options.maxTokens,
  });
  const guards = guardsWithout(options.without);
  const connect = await DRIVERS[options.surface ?? givenSurface()]();
  const driver = await connect(guards);
  try {
    console.log(await runAgent({ instruction, model, driver, guards, options, log: console.log }));
  } finally {
    await driver.close();
  }
} catch (error) {
  const cause = error instanceof Error && error.cause ? ` (${messageOf(error.cause)})` : '';
  console.error(`Error: ${messageOf(error)}${cause}`);
  process.exit(1);
}
