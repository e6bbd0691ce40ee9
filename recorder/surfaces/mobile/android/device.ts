import { LabFault, messageOf } from '../../../../core/errors.ts';
import type { Scope } from '../../../process/scope.ts';
import { unlessAborted } from '../../../waiting.ts';
import type { AdbServer } from './adb-server.ts';

const COMMAND_PATIENCE_MS = 30_000;

/** The lab's own line to a device, which goes round the tap. */
export class Device {
  readonly server: AdbServer;
  readonly serial: string;
  private readonly running = new Set<AbortController>();
  private closed = false;

  constructor(server: AdbServer, serial: string, scope: Scope) {
    this.server = server;
    this.serial = serial;
    scope.defer(() => {
      this.closed = true;
      for (const command of this.running) command.abort();
    });
  }

  /** Runs a script, with its output and errors in one stream. Aborting `stop` hangs up, which ends the script. */
  async stream(script: string, onData: (chunk: Buffer) => void, stop = new AbortController()): Promise<void> {
    if (this.closed) throw new Error('the run has ended');
    const signal = stop.signal;
    const read = async (): Promise<void> => {
      const options = { signal } as Parameters<AdbServer['client']['createConnection']>[1];
      const connection = await this.server.client.createConnection(`host:transport:${this.serial}`, options);
      await connection.writeString(`exec:${script}`);
      await connection.readOkay();
      for await (const chunk of connection.release().readable) onData(Buffer.from(chunk));
    };
    this.running.add(stop);
    try {
      await unlessAborted(signal, read());
    } finally {
      this.running.delete(stop);
      stop.abort();
    }
  }

  async bytes(script: string, patienceMs = COMMAND_PATIENCE_MS): Promise<Buffer> {
    const chunks: Buffer[] = [];
    const stop = new AbortController();
    let late = false;
    const timer = setTimeout(() => {
      late = true;
      stop.abort();
    }, patienceMs);
    try {
      await this.stream(script, (chunk) => chunks.push(chunk), stop);
      return Buffer.concat(chunks);
    } catch (error) {
      const cause = late ? `no answer came within ${Math.round(patienceMs / 1000)}s` : messageOf(error);
      throw new LabFault((await this.problem()) ?? `\`${script.split(' ')[0]}\` failed on ${this.serial}: ${cause}.`);
    } finally {
      clearTimeout(timer);
    }
  }

  async text(script: string, patienceMs?: number): Promise<string> {
    return (await this.bytes(script, patienceMs)).toString().trim();
  }

  /** Why it cannot be used now, and the fix. */
  problem(): Promise<string | undefined> {
    return this.server.devices().then(
      (states) => describeState(this.serial, states.get(this.serial)),
      (error: unknown) => `The adb server at ${this.server.place} has stopped answering: ${messageOf(error)}.`,
    );
  }

  async hasExitCodes(): Promise<boolean> {
    return (await this.server.query(`host-serial:${this.serial}:features`)).split(',').includes('shell_v2');
  }

  async versions(): Promise<Record<string, string>> {
    const [android, model] = await Promise.all(
      ['ro.build.version.release', 'ro.product.model'].map((name) => this.text(`getprop ${name}`)),
    );
    return { android: android || 'unknown', device: `${model} (${this.serial})` };
  }
}

/** Undefined for a device that is ready. */
export function describeState(serial: string, state: string | undefined): string | undefined {
  if (state === 'device') return undefined;
  const device = `The device ${serial}`;
  if (state === undefined) {
    const fix = /:\d+$/.test(serial) ? `Run \`adb connect ${serial}\`` : 'Plug it in, and turn on USB debugging';
    return `${device} is not connected. ${fix}.`;
  }
  if (state === 'unauthorized') return `${device} is unauthorised. Unlock it, and allow USB debugging when it asks.`;
  if (state === 'offline') return `${device} is offline. Plug it in again, or run \`adb reconnect offline\`.`;
  if (state.startsWith('no permissions')) return `${device} may not be opened by this user: ${state}.`;
  return `${device} is not ready: adb lists it as "${state}". Let it start up.`;
}
