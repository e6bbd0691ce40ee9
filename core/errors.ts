/** The user gave something that cannot be used (exit 2). The message names the place and the fix. */
export class InputError extends Error {}

/** A file that a replay needs is not there. Another commit may have it, so under `--check` this is exit 125. */
export class AbsentFile extends InputError {}

/** The lab or the environment failed, not the agent: a run ends as `invalid`, a command with exit 125. */
export class LabFault extends Error {}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** A system error's code, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : undefined;
}
