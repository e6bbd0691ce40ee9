import { test } from '@playwright/test';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';

/** A list of words, or one line for the shell. */
type Command = string | string[];

/** A new folder for the task's files and commands. What they leave running is ended with the test. */
export function workFolder(task: string, seed: number, teardown?: Command): WorkFolder {
  return (working = new WorkFolder(task, seed, teardown));
}

let working: WorkFolder | undefined;
test.afterEach(() => working?.close());

class WorkFolder {
  private readonly folder = test.info().outputPath('work');
  private readonly task: string;
  private readonly seed: number;
  private readonly teardown: Command | undefined;
  private readonly groups: number[] = [];

  constructor(task: string, seed: number, teardown: Command | undefined) {
    this.task = task;
    this.seed = seed;
    this.teardown = teardown;
    fs.mkdirSync(this.folder, { recursive: true });
  }

  write(name: string, content: string | { from: string }): void {
    const file = path.join(this.folder, name);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    if (typeof content === 'string') fs.writeFileSync(file, content);
    else fs.cpSync(path.resolve(this.task, content.from), file, { recursive: true });
  }

  has(name: string, { contains, equals }: { contains?: string; equals?: string } = {}): boolean {
    const file = path.resolve(this.folder, name);
    if (!fs.existsSync(file) || (contains ?? equals) === undefined) return fs.existsSync(file);
    const even = (text: string): string => text.normalize().replace(/^\ufeff|\r(?=\n)/g, '');
    const text = even(fs.readFileSync(file, 'utf8'));
    const same = equals === undefined || text.replace(/\n$/, '') === even(equals).replace(/\n$/, '');
    return same && text.includes(even(contains ?? ''));
  }

  /** Whether it exits with 0, having printed `contains`. Its output is kept with the test's results. */
  async succeeds(command: Command, contains = ''): Promise<boolean> {
    const beside = (word: string): string =>
      /^\.\.?[/\\]./.test(word) && fs.existsSync(path.resolve(this.task, word)) ? path.resolve(this.task, word) : word;
    const [program = '', ...words] = typeof command === 'string' ? [command] : command.map(beside);
    const variables = { FAILLAB_TASK_DIR: this.task, FAILLAB_WORK_DIR: this.folder, FAILLAB_SEED: String(this.seed) };
    const output = test.info().outputPath(`command-${this.groups.length + 1}.txt`);
    const stdout = fs.openSync(output, 'w');
    const child = spawn(program, words, {
      cwd: this.folder,
      env: { ...process.env, ...variables, PWD: this.folder },
      shell: typeof command === 'string',
      detached: process.platform !== 'win32',
      stdio: ['ignore', stdout, 'inherit'],
    });
    fs.closeSync(stdout);
    if (child.pid) this.groups.push(child.pid);
    await once(child, 'exit');
    return child.exitCode === 0 && fs.readFileSync(output, 'utf8').includes(contains);
  }

  async close(): Promise<void> {
    if (this.teardown) await this.succeeds(this.teardown).catch(() => false);
    for (const group of this.groups) {
      try {
        process.kill(-group);
      } catch {
        // It left nothing running.
      }
    }
  }
}
