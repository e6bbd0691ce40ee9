import { stripVTControlCharacters } from 'node:util';
import { newSecret } from '../../loopback.ts';
import { until } from '../../waiting.ts';
import { effectsOf } from './effects.ts';
import { Observation } from '../observation.ts';
import { CLOSE_STDIN, encode, EXIT, isOutput, packetsOf, STDIN, STDOUT, type Packet } from './shell-packets.ts';
import { isUnfinished, piecesOf } from './shell-script.ts';
import { openService, type ShellContext, type ShellRequest } from './shell-service.ts';

const CATCH_UP_PATIENCE_MS = 60_000;
const DUMP_PATIENCE_MS = 20_000;
const DUMP_ENDED = /dumped to|ERROR|Exception|Killed/;
/** What `input` is given to start up, where nothing tells when it has ended. */
const START_UP_MS = 300;
const MAX_SCRIPT_CHARACTERS = 1 << 16;

export function readsStdin({ script }: ShellRequest): boolean {
  return /^((\/system\/bin\/)?(sh|su)( -[is]*)?)?$/.test(script.trim());
}

/** A shell that takes its commands from the client line by line. */
export class StdinShell {
  private readonly shell: ShellRequest;
  private readonly context: ShellContext;
  private readonly marker = `faillab-${newSecret()}`;
  private observation: Observation;
  /** The earlier lines of a command that is not whole yet. */
  private unfinished = '';
  private markersOwed = 0;
  private closed = false;
  private running: { output: string; end(): void } | undefined;

  constructor(shell: ShellRequest, context: ShellContext) {
    this.shell = shell;
    this.context = context;
    this.observation = new Observation(context.sink, '');
  }

  async serve(): Promise<void> {
    const { shell, context } = this;
    await openService(shell.request, context, new Observation(context.sink, shell.request));
    const feeding = this.feed().finally(() => context.server.socket.destroySoon());
    feeding.catch(() => {});
    let exit: Packet | undefined;
    for await (const packet of packetsOf(context.server, shell.v2, STDOUT)) {
      if (packet.id === EXIT) exit = packet;
      else await context.client.send(encode(isOutput(packet) ? this.hear(packet) : packet, shell.v2));
      if (exit) break;
    }
    this.closed = true;
    this.running?.end();
    if (this.observation.command) this.observation.end(Boolean(exit?.data[0]));
    if (exit) await context.client.send(encode(exit, shell.v2));
    context.client.socket.destroySoon();
    await feeding;
  }

  private hear(packet: Packet): Packet {
    const parts = packet.data.toString('latin1').split(`${this.marker}\n`);
    const data = Buffer.from(parts.join(''), 'latin1');
    this.markersOwed -= parts.length - 1;
    this.observation.add(data);
    if (this.running) this.running.output = (this.running.output + parts.join('')).slice(-2000);
    return { ...packet, data };
  }

  private async feed(): Promise<void> {
    const { shell, context } = this;
    // As latin1, which keeps every byte, since a packet may end within a character.
    let line = '';
    for await (const packet of packetsOf(context.client, shell.v2, STDIN)) {
      if (packet.id !== STDIN) {
        if (packet.id === CLOSE_STDIN && line) await this.submit(line, '\n');
        await context.server.send(encode(packet, shell.v2));
        continue;
      }
      for (const part of packet.data.toString('latin1').split(shell.terminal ? /([\r\n])/ : /(\n)/)) {
        if (part === '\n' || (part === '\r' && shell.terminal)) {
          await this.submit(line, part);
          line = '';
        } else {
          line += part;
          // A terminal echoes each key, so only the one that ends a line can be held.
          if (shell.terminal) await this.type(Buffer.from(part, 'latin1'));
        }
      }
    }
  }

  private async submit(raw: string, ending: string): Promise<void> {
    const { terminal } = this.shell;
    const unsent = Buffer.from(terminal ? ending : raw + ending, 'latin1');
    const line = Buffer.from(raw, 'latin1').toString();
    const script = `${this.unfinished}${terminal ? edited(line) : line}\n`;
    const whole = !terminal && this.unfinished === '';
    this.unfinished = script.length < MAX_SCRIPT_CHARACTERS && isUnfinished(script) ? script : '';
    if (this.unfinished || !script.trim()) return this.type(unsent);

    if (!this.observation.empty && this.observation.command) this.observation.end(false);
    if (!this.observation.empty || !this.observation.command) this.observation = new Observation(this.context.sink, '');
    this.observation.command = `${this.observation.command}\n${script}`.trim();

    const pieces = whole ? piecesOf(script) : undefined;
    if (!pieces || pieces.length < 2 || pieces.some(({ afterSuccess }) => afterSuccess)) {
      return this.run(script.trim(), unsent, whole);
    }
    for (const piece of pieces) await this.run(piece.script, Buffer.from(`${piece.script}\n`), true);
  }

  /** `mayAsk`: the shell is between commands and shows no prompt, so the lab can slip in one of its own. */
  private async run(script: string, unsent: Buffer, mayAsk: boolean): Promise<void> {
    const effects = effectsOf(script);
    if (effects.inputs.length === 0 && !effects.automation) return this.type(unsent);
    if (mayAsk) await this.catchUp();
    else await until(() => !this.running, DUMP_PATIENCE_MS);
    this.running?.end();
    if (this.closed) return;

    const ended = await this.context.watcher.begin(effects, () => this.closed);
    const running = {
      output: '',
      end: (): void => {
        if (this.running !== running) return;
        this.running = undefined;
        ended(running.output);
      },
    };
    this.running = running;
    await this.type(unsent);
    // Nothing marks the end of a command on stdin, so it is told from a dump's last words, or from the clock.
    const over = (): boolean =>
      this.closed || this.running !== running || (effects.automation === 'dump' && DUMP_ENDED.test(running.output));
    const patience = effects.durationMs + (effects.automation ? DUMP_PATIENCE_MS : START_UP_MS);
    if (effects.automation !== 'server' || this.closed) void until(over, patience).then(running.end);
  }

  /** Waits until the shell has done all that it was sent. */
  private async catchUp(): Promise<void> {
    this.markersOwed++;
    await this.type(Buffer.from(`echo ${this.marker}\n`));
    await until(() => this.markersOwed <= 0 || this.closed, CATCH_UP_PATIENCE_MS);
  }

  private async type(data: Buffer): Promise<void> {
    if (data.length > 0) await this.context.server.send(encode({ id: STDIN, data }, this.shell.v2));
  }
}

/** A line as a terminal holds it after backspaces, Ctrl-C and Ctrl-U. */
function edited(keys: string): string {
  const kept: string[] = [];
  for (const key of stripVTControlCharacters(keys)) {
    if (key === '\x7f' || key === '\b') kept.pop();
    else if (key === '\x03' || key === '\x15') kept.length = 0;
    else kept.push(key);
  }
  return kept.join('');
}
