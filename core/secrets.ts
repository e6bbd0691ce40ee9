import { z } from 'zod';
import { textSchema } from './oracle.ts';

const NAME_HINT = 'expected a name of letters, digits and _, such as SHOP_PASSWORD. Give a value as NAME: VALUE';
const nameSchema = z.string({ error: NAME_HINT }).regex(/^[A-Za-z_]\w*$/, NAME_HINT);
const valuesSchema = z.record(nameSchema, textSchema.pipe(z.string().min(1, 'must not be empty')));

/** A task's `secrets`: the names of variables, or names with their values. */
export const taskSecretsSchema = z.union(
  [z.array(z.union([nameSchema, valuesSchema], { error: NAME_HINT })), valuesSchema, nameSchema],
  { error: 'expected a list of variables, such as [SHOP_PASSWORD], or a map of NAME: VALUE' },
);
export type TaskSecrets = z.infer<typeof taskSecretsSchema>;

/** A secret that an export replaced by its placeholder. */
export const redactedSecretSchema = z.object({
  name: z.string().regex(/^[A-Z\d_]+$/),
  /** A replay has to be given it again. */
  needed: z.boolean(),
  /** The variable that held it, and that a replay's commands get it in. */
  variable: nameSchema.optional(),
  /** This run is a replay that was given it, so its recording holds the value. */
  given: z.boolean().optional(),
});
export type RedactedSecret = z.infer<typeof redactedSecretSchema>;

/**
 * `{secret:NAME}`, or `{secret:NAME|url|json}` where the value stood in those encodings, applied in that order.
 * `{secret:NAME|0-4}` is its first four characters.
 */
export const PLACEHOLDER = /\{secret:([A-Z\d_]+)((?:\|[a-z\d-]+)*)\}/g;
export const HOME_PLACEHOLDER = '{env:HOME}';
/** Stands for part of a secret, whatever its length. Nothing is put back for it. */
export const HIDDEN = '•••';
export const VARIABLE_PREFIX = 'FAILLAB_SECRET_';

export function placeholderOf(name: string, encodings: readonly string[] = []): string {
  return `{secret:${[name, ...encodings].join('|')}}`;
}

export function variableOf(name: string): string {
  return VARIABLE_PREFIX + name;
}

/** The variables that a replay of a redacted run needs. */
export function neededVariables(secrets: readonly Pick<RedactedSecret, 'name' | 'needed'>[] = []): string[] {
  return secrets.filter(({ needed }) => needed).map(({ name }) => variableOf(name));
}
