import { once } from 'node:events';
import net, { type Server, type Socket } from 'node:net';
import type { Readable } from 'node:stream';
import { listenOnLoopback, LOOPBACK } from '../../loopback.ts';

/** Where an adb server listens. */
export type AdbAddress = { host: string; port: number } | { path: string };

export const OKAY = Buffer.from('OKAY');

/** The other side hung up, or does not speak adb. */
export class Hangup extends Error {}

/** Reads a stream in the amounts that a protocol asks for. */
export class Reader {
  private readonly chunks: AsyncIterator<Buffer, undefined>;
  private left: Buffer = Buffer.alloc(0);

  constructor(stream: Readable) {
    this.chunks = stream.iterator({ destroyOnReturn: false }) as AsyncIterator<Buffer, undefined>;
  }

  /** Whatever comes next; undefined at the end, however that came about. */
  async some(): Promise<Buffer | undefined> {
    const { left } = this;
    this.left = Buffer.alloc(0);
    return left.length > 0 ? left : (await this.chunks.next().catch(() => undefined))?.value;
  }

  async exactly(length: number): Promise<Buffer> {
    const parts: Buffer[] = [];
    for (let missing = length; missing > 0;) {
      const chunk = await this.some();
      if (!chunk) throw new Hangup();
      parts.push(chunk.subarray(0, missing));
      this.left = chunk.subarray(missing);
      missing -= chunk.length;
    }
    return Buffer.concat(parts);
  }

  /** A text after its length in four hex digits: the form of every request, and of the server's own answers. */
  async message(): Promise<string> {
    const length = (await this.exactly(4)).toString('latin1');
    if (!/^[0-9a-f]{4}$/i.test(length)) throw new Hangup();
    return (await this.exactly(parseInt(length, 16))).toString();
  }
}

/** One end of a connection. */
export class Peer extends Reader {
  readonly socket: Socket;

  constructor(socket: Socket) {
    super(socket);
    // An error also closes the socket, which its reader sees.
    this.socket = socket.setNoDelay().on('error', () => {});
  }

  send(...parts: Buffer[]): Promise<void> {
    return new Promise((resolve) => this.socket.write(Buffer.concat(parts), () => resolve()));
  }

  refuse(reason: string): Promise<void> {
    return this.send(Buffer.from('FAIL'), message(reason));
  }

  /** Asks a server for a service. Resolves to the reason if it refuses. */
  async ask(request: string): Promise<string | undefined> {
    await this.send(message(request));
    return (await this.exactly(4)).equals(OKAY) ? undefined : this.message();
  }

  /** Passes on all that comes, to the end. */
  async pump(to: Peer, see?: (chunk: Buffer) => void): Promise<void> {
    for (let chunk = await this.some(); chunk; chunk = await this.some()) {
      see?.(chunk);
      await to.send(chunk);
    }
  }

  /** Passes on all that comes, and then the hang-up, which is what ends a service. */
  feed(to: Peer, see?: (chunk: Buffer) => void): void {
    void this.pump(to, see).then(() => to.socket.destroySoon());
  }
}

export function message(text: string): Buffer {
  const bytes = Buffer.from(text);
  return Buffer.concat([Buffer.from(bytes.length.toString(16).padStart(4, '0')), bytes]);
}

/** On a free port of this machine only. */
export async function listen(server: Server): Promise<AdbAddress> {
  return { host: LOOPBACK, port: await listenOnLoopback(server) };
}

export async function dial(address: AdbAddress): Promise<Peer> {
  const peer = new Peer(net.connect(address));
  await once(peer.socket, 'connect');
  return peer;
}
