import { InputError } from '../../core/errors.ts';
import type { Manifest } from '../../core/run.ts';
import { neededVariables } from '../../core/secrets.ts';

/** Throws an `InputError` that names each variable which a replay of a redacted run lacks. */
export function requireSecrets({ id, secrets }: Manifest, env = process.env): void {
  const missing = neededVariables(secrets).filter((variable) => !env[variable]);
  if (missing.length === 0) return;
  const [secret, it, value] = missing.length === 1 ? ['a secret', 'it', 'value'] : ['secrets', 'them', 'values'];
  throw new InputError(
    `Run ${id} was exported without ${secret} that a replay needs. Set ${missing.join(' and ')} where you start faillab: ` +
      `to the recorded ${value}, or to your own if the app takes ${it}.`,
  );
}
