import { posix } from 'node:path';
import { messageOf } from '../../../../../core/errors.ts';
import { ByteReader } from '../adb/byte-reader.ts';
import { CommandFailure, type Io, type Machine, type Write } from './command.ts';
import { expandWhole, expandWord, type Surroundings } from './expand.ts';
import { FileError } from './files.ts';
import { parseScript, ShellSyntaxError, type Job, type Redirection, type Script, type Step } from './parse.ts';

const NAME = '/system/bin/sh';
const ASSIGNMENT = /^([A-Za-z_]\w*)=(.*)$/s;
const MAX_DEPTH = 32;

/** Runs scripts against the phone's own commands and files. Nothing in them reaches the host. */
export class Shell {
  private readonly machine: Machine;
  private readonly signal: AbortSignal;
  private readonly terminal: Write;
  private variables = new Map(Object.entries({ EXTERNAL_STORAGE: '/sdcard', TMPDIR: '/data/local/tmp', PWD: '/' }));
  private background: Promise<unknown>[] = [];
  private depth = 0;
  private status = 0;
  private exited = false;

  constructor(machine: Machine, signal: AbortSignal, terminal: Write) {
    this.machine = machine;
    this.signal = signal;
    this.terminal = terminal;
  }

  /** Resolves to the exit code. */
  async runScript(source: string, io: Io): Promise<number> {
    await this.runSource(source, io, true);
    await Promise.all(this.background);
    return this.status;
  }

  /** Runs each command on stdin as soon as it is whole. */
  async runInput(io: Io, prompts: boolean): Promise<number> {
    let source = '';
    while (!this.exited) {
      if (prompts) await io.out(source ? '> ' : `virtual_phone:${this.resolve('.')} $ `);
      const line = await io.stdin.line();
      if (!line) break;
      source += line.toString();
      if (await this.runSource(source, io, false)) source = '';
    }
    return this.runScript(source, io);
  }

  /** False if it needs more lines. */
  private async runSource(source: string, io: Io, whole: boolean): Promise<boolean> {
    try {
      await this.run(parseScript(source), io);
    } catch (error) {
      if (!(error instanceof ShellSyntaxError)) throw error;
      if (error.incomplete && !whole) return false;
      await io.err(`${NAME}: ${error.message}\n`);
      this.status = 1;
    }
    return true;
  }

  private async run(script: Script, io: Io): Promise<number> {
    for (const job of script) {
      if (!job.background) await this.runJob(job, io);
      else this.background.push(this.fork().runJob(job, { ...io, stdin: ByteReader.of(Buffer.alloc(0)) }));
    }
    return this.status;
  }

  private async runJob({ pipelines }: Job, io: Io): Promise<void> {
    for (const { after, steps } of pipelines) {
      if (this.exited || this.signal.aborted) return;
      if (after && (after === '&&') !== (this.status === 0)) continue;
      let { stdin } = io;
      for (const step of steps.slice(0, -1)) {
        const piped = await collect((out) => this.fork().runStep(step, { ...io, stdin, out }));
        stdin = ByteReader.of(piped);
      }
      for (const last of steps.slice(-1)) this.status = await this.runStep(last, { ...io, stdin });
    }
  }

  private fork(): Shell {
    const child = new Shell(this.machine, this.signal, this.terminal);
    child.variables = new Map(this.variables);
    child.background = this.background;
    child.status = this.status;
    child.depth = this.depth + 1;
    return child;
  }

  private async runStep({ words, group, redirections }: Step, outer: Io): Promise<number> {
    const surroundings: Surroundings = {
      variable: (name) => (name === '?' ? String(this.status) : (this.variables.get(name) ?? '')),
      outputOf: async (script) => String(await collect((out) => this.fork().run(script, { ...outer, out }))),
      namesIn: (folder) => this.machine.files.namesIn(this.resolve(folder)),
    };
    const io = { ...outer };
    const argv: string[] = [];
    let failing = NAME;
    try {
      for (const word of words) {
        const assigns = argv.length === 0 && word[0] && 'text' in word[0] && ASSIGNMENT.test(word[0].text);
        if (assigns) this.assign(await expandWhole(word, surroundings));
        else argv.push(...(await expandWord(word, surroundings)));
      }
      for (const each of redirections) this.redirect(io, each, await expandWhole(each.target, surroundings));
      failing = argv[0] ?? NAME;
      return await (group ? this.fork().run(group, io) : this.execute(argv, io));
    } catch (error) {
      const own = error instanceof CommandFailure;
      // Its stderr may be a file on a full disk.
      await io.err(own ? `${error.message}\n` : `${failing}: ${messageOf(error)}\n`).catch(() => {});
      return own ? error.code : 1;
    }
  }

  private redirect(io: Io, { from, operator }: Redirection, target: string): void {
    if (operator === '<') {
      io.stdin = ByteReader.of(
        target === '/dev/null' ? Buffer.alloc(0) : this.machine.files.read(this.resolve(target)),
      );
      return;
    }
    const copied = operator === '>&' ? { 1: io.out, 2: io.err }[target] : undefined;
    const write = copied ?? this.create(target, io, operator === '>>');
    if (from !== 2) io.out = write;
    if (from !== 1) io.err = write;
  }

  private create(name: string, io: Io, keep = false): Write {
    const { files } = this.machine;
    const path = this.resolve(name);
    if (path === '/dev/null') return () => Promise.resolve();
    if (path === '/dev/tty') return this.terminal;
    if (path === '/dev/stdout' || path === '/proc/self/fd/1') return io.out;
    if (path === '/dev/stderr') return io.err;
    if (!keep || !files.find(path)?.content) files.write(path, Buffer.alloc(0));
    return (data) => new Promise((resolve) => resolve(files.append(path, Buffer.from(data))));
  }

  private resolve(path: string): string {
    return posix.resolve('/', this.variables.get('PWD') ?? '/', path);
  }

  private assign(assignment: string): void {
    const [, name, value = ''] = ASSIGNMENT.exec(assignment) ?? [];
    if (name) this.variables.set(name, value);
  }

  private async execute([program, ...args]: string[], io: Io): Promise<number> {
    if (program === undefined) return 0;
    const name = program.replace(/^(\/system)?\/bin\//, '');
    const builtIn = await this.executeBuiltIn(name, args, io);
    if (builtIn !== undefined) return builtIn;
    const command = this.machine.commands.get(name);
    if (!command) throw new CommandFailure(`${NAME}: ${program}: inaccessible or not found`, 127);
    const result = await command({
      ...this.machine,
      ...io,
      args,
      signal: this.signal,
      resolve: (path) => this.resolve(path),
      create: (path) => this.create(path, io),
    });
    if (typeof result === 'number') return result;
    await io.out(result);
    return 0;
  }

  /** The commands that act on the shell itself. */
  private async executeBuiltIn(name: string, args: string[], io: Io): Promise<number | undefined> {
    const [first, second = ''] = args;
    switch (name) {
      case 'exit':
        this.exited = true;
        return first === undefined ? this.status : Number(first) & 0xff;
      case 'exec':
        this.exited = args.length > 0;
        return this.execute(args, io);
      case 'export':
        for (const arg of args) this.assign(arg);
        return 0;
      case 'cd': {
        const folder = this.resolve(first ?? '/');
        if (!this.machine.files.isFolder(folder)) throw new FileError(folder, 'No such file or directory');
        this.variables.set('PWD', folder);
        return 0;
      }
      case 'wait':
        await Promise.all(this.background.splice(0));
        return 0;
      case 'sh': {
        if (this.depth >= MAX_DEPTH) throw new Error('too many nested shells');
        const child = Object.assign(this.fork(), { background: [] });
        if (first === undefined) return child.runInput(io, false);
        return child.runScript(first === '-c' ? second : String(this.machine.files.read(this.resolve(first))), io);
      }
      default:
        return undefined;
    }
  }
}

async function collect(work: (out: Write) => Promise<unknown>): Promise<Buffer> {
  const pieces: Buffer[] = [];
  await work((data) => Promise.resolve(void pieces.push(Buffer.from(data))));
  return Buffer.concat(pieces);
}
