import type { Scope } from '../../../../process/scope.ts';
import type { ByteReader } from '../adb/byte-reader.ts';
import type { Device } from '../device/device.ts';
import type { Files } from './files.ts';

export type Write = (data: Buffer | string) => Promise<void>;

export interface Io {
  stdin: ByteReader;
  out: Write;
  err: Write;
}

/** What all of a phone's shells share. */
export interface Machine {
  device: Device;
  files: Files;
  scope: Scope;
  commands: ReadonlyMap<string, Command>;
}

export interface Call extends Io, Machine {
  args: string[];
  /** Aborts when the client goes. */
  signal: AbortSignal;
  /** A path as the shell's working folder makes it. */
  resolve: (path: string) => string;
  /** Empties a file, or finds a device such as /dev/tty, and gives the means to write to it. */
  create: (path: string) => Write;
}

/** Gives its output, or writes it and gives its exit code. It fails by throwing. */
export type Command = (call: Call) => Promise<string | number> | string | number;

/** The message goes to stderr as it is. */
export class CommandFailure extends Error {
  readonly code: number;

  constructor(message: string, code = 1) {
    super(message);
    this.code = code;
  }
}

/** How a command that Android's system server runs, such as `input` or `am`, fails. */
export function javaException(command: string, kind: string, message: string): CommandFailure {
  return new CommandFailure(`\nException occurred while executing '${command}':\njava.lang.${kind}: ${message}`, 255);
}

/** For what Android has and this phone has not. */
export function notSimulated(what: string): CommandFailure {
  return new CommandFailure(`${what}: not supported by the virtual phone`);
}

export function lines(items: string[]): string {
  return items.map((item) => `${item}\n`).join('');
}
