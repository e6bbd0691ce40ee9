import type { SpawnOptions } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { LabFault, messageOf } from '../../core/errors.ts';
import type { Command } from '../../core/oracle.ts';
import { Secrets } from '../secrets.ts';
import { TIMED_OUT, unlessAborted, within } from '../waiting.ts';
import { Scope, tailOf, type OwnedProcess } from './scope.ts';

export interface CommandOptions {
  /** Added to the lab's own environment and the run's. */
  env?: NodeJS.ProcessEnv;
  signal?: AbortSignal;
  /** What the command leaves running, such as a server, lives until this closes. Otherwise it is ended at once. */
  keepIn?: Scope;
}

const PATIENCE_MS = 60_000;
const KEPT_OUTPUT = 1 << 20;
const NOT_FOUND_BY_SHELL = 127;

/** Runs the commands that a task names, in one run's working folder. */
export class TaskCommands {
  readonly workFolder: string;
  readonly env: Record<string, string>;
  /** What its commands get of the lab's own environment. */
  readonly inherited: NodeJS.ProcessEnv;
  private readonly taskFolder: string;

  constructor(taskFolder: string, workFolder: string, seed: number, inherited = process.env) {
    this.inherited = inherited;
    this.taskFolder = taskFolder;
    this.workFolder = workFolder;
    this.env = { FAILLAB_TASK_DIR: taskFolder, FAILLAB_WORK_DIR: workFolder, FAILLAB_SEED: String(seed) };
  }

  /** In a list, a word that starts with ./ or ../ and names something beside the task stands for that. */
  start(scope: Scope, command: Command, options: Pick<SpawnOptions, 'env' | 'stdio'>): OwnedProcess {
    const shell = typeof command === 'string';
    const [program = '', ...args] = shell ? [command] : command.map((word) => this.resolve(word));
    const env = { ...this.inherited, ...this.env, PWD: this.workFolder, ...options.env };
    return scope.spawn(program, args, { ...options, cwd: this.workFolder, env, shell });
  }

  /** `field` is the task's key that holds the command. One that cannot be run at all is a `LabFault`. */
  async run(
    field: string,
    command: Command,
    { env, signal, keepIn }: CommandOptions = {},
  ): Promise<{ code: number | null; stdout: string; stderr: string }> {
    const own = new Scope();
    try {
      const { child, exited } = this.start(keepIn ?? own, command, { env, stdio: ['ignore', 'pipe', 'pipe'] });
      const closed = new Promise((resolve) => child.on('close', resolve));
      const [stdout, stderr] = [tailOf(child.stdout, KEPT_OUTPUT), tailOf(child.stderr, KEPT_OUTPUT)];
      const exit = await within(PATIENCE_MS, signal ? unlessAborted(signal, exited) : exited);
      await own.close();
      await within(keepIn ? 100 : 1000, closed);
      const name = `The task's ${field} command \`${[command].flat()[0]}\``;
      if (exit === TIMED_OUT) throw new LabFault(`${name} did not end within ${PATIENCE_MS / 1000}s.`);
      const secrets = new Secrets(process.env);
      if (exit.error || (typeof command === 'string' && exit.code === NOT_FOUND_BY_SHELL)) {
        const cause = exit.error ? messageOf(exit.error) : secrets.hide(stderr());
        throw new LabFault(`${name} could not be run: ${cause}. Install it, or correct the task.`);
      }
      return { code: exit.code, stdout: secrets.hide(stdout()), stderr: secrets.hide(stderr()) };
    } finally {
      await own.close();
    }
  }

  async mustSucceed(field: string, command: Command, options?: CommandOptions): Promise<void> {
    const { code, stdout, stderr } = await this.run(field, command, options);
    if (code !== 0)
      throw new LabFault(
        `The task's ${field} command failed (exit ${code}): ${(stderr || stdout).slice(-400) || 'it printed nothing'}`,
      );
  }

  private resolve(word: string): string {
    const beside = path.resolve(this.taskFolder, word);
    return /^\.\.?[/\\]./.test(word) && fs.existsSync(beside) ? beside : word;
  }
}
