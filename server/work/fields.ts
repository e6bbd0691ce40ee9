import { DURATION_HINT, parseDuration } from '../../core/duration.ts';
import { codeOf, InputError, messageOf } from '../../core/errors.ts';
import { describeRoutes, resolveRoutes } from '../../recorder/taps/model/routes.ts';
import { checkProgram } from '../../replay/plan.ts';
import type { Problems } from './api.ts';
import { splitCommand } from './command-line.ts';
import { isFolder, typedPath } from './files.ts';

type Typed = { command: string; folder: string; upstream: string; timeout: string };

/** Reads a form's fields, and keeps each one's problem so that the form can show it in place. */
export class Fields<Setup extends Typed> {
  readonly problems: Problems<Setup> = {};
  private readonly setup: Setup;

  constructor(setup: Setup) {
    this.setup = setup;
  }

  read<T>(name: keyof Setup, read: () => T): T | undefined {
    try {
      return read();
    } catch (error) {
      // A path can also be too long, or run through a file.
      if (!(error instanceof InputError) && codeOf(error) === undefined) throw error;
      this.problems[name] ??= messageOf(error);
      return undefined;
    }
  }

  /** With the first problem. */
  refuse(): never {
    throw new InputError(Object.values<string | undefined>(this.problems)[0]);
  }

  timeoutMs(): number | undefined {
    const { timeout } = this.setup;
    return this.read('timeout', () =>
      timeout.trim() ? (parseDuration(timeout) ?? refuse(`Please ${DURATION_HINT}.`)) : undefined,
    );
  }

  wholeNumber(name: keyof Setup, min: number, max: number): number | undefined {
    const text = String(this.setup[name]).trim();
    const fits = /^\d+$/.test(text) && Number(text) >= min && Number(text) <= max;
    return this.read(name, () =>
      fits ? Number(text) : text ? refuse(`Give a whole number from ${min} to ${max}.`) : undefined,
    );
  }

  /** The agent as typed, with what the empty fields stand for, and where its model traffic would go. */
  agent(usual: { command?: string[]; cwd: string; upstream?: string }, callsModel: boolean): TypedAgent {
    const { setup } = this;
    const cwd = setup.folder.trim() ? typedPath(setup.folder) : usual.cwd;
    const found = this.read('folder', () => isFolder(cwd) || refuse(`${cwd} is not a folder.`));
    const typed = this.read('command', () => splitCommand(setup.command));
    const words = typed?.length ? typed : (usual.command ?? []);
    this.read('command', () => {
      const program = words[0] || refuse("Give the agent's command, such as: python agent.py");
      if (found) checkProgram(program, cwd);
    });
    const upstream = setup.upstream.trim() || usual.upstream;
    const traffic = this.read('upstream', () => (callsModel ? trafficOf(cwd, upstream) : [])) ?? [];
    return { words, cwd, upstream, traffic };
  }
}

export interface TypedAgent {
  words: string[];
  cwd: string;
  upstream?: string;
  traffic: string[];
}

export function refuse(message: string): never {
  throw new InputError(message);
}

/** The form has a field where the CLI has a flag. */
function trafficOf(cwd: string, upstream: string | undefined): string[] {
  try {
    const lines = describeRoutes(resolveRoutes({ env: process.env, cwd, upstream }));
    return lines.map((line) => `${line.replace(' (--upstream)', '')}.`);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return refuse(error.message.replace(/^--upstream/, 'This').replace('--upstream', 'an address here'));
  }
}
