// The device's side of the ADB protocol: one TCP connection that carries many streams.
import net from 'node:net';
import { listenOnLoopback } from '../../../../loopback.ts';
import { ByteReader } from './byte-reader.ts';

/** One service's conversation with one client. */
export interface Stream {
  input: ByteReader;
  /** Resolves once the server has taken the data, or the stream has closed. */
  write(data: Buffer): Promise<void>;
  /** Aborts when the client goes. */
  signal: AbortSignal;
}

/** The stream closes when this ends. */
export type Service = (stream: Stream) => Promise<void>;

export interface DaemonOptions {
  /** What the device says of itself when a server connects. */
  banner: string;
  /** Undefined refuses the stream. */
  serviceFor(name: string): Service | undefined;
  onError(error: unknown): void;
}

interface OpenStream {
  input: ByteReader;
  remoteId: number;
  closed: AbortController;
  onTaken?: () => void;
}

const HEADER_BYTES = 24;
const MAX_PAYLOAD = 1 << 20;
/** From this version on, payloads carry no checksum. */
const VERSION = 0x01000001;

export async function startDaemon(options: DaemonOptions): Promise<{ port: number; stop(): void }> {
  const sockets = new Set<net.Socket>();
  const server = net.createServer({ noDelay: true }, (socket) => {
    sockets.add(socket.on('close', () => sockets.delete(socket)));
    new Connection(socket, options).serve().catch((error: unknown) => options.onError(error));
  });
  return {
    port: await listenOnLoopback(server),
    stop() {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}

class Connection {
  private readonly socket: net.Socket;
  private readonly options: DaemonOptions;
  private readonly streams = new Map<number, OpenStream>();
  private lastId = 0;
  /** What was agreed with the server, once it has connected. */
  private terms: { version: number; maxPayload: number } | undefined;

  constructor(socket: net.Socket, options: DaemonOptions) {
    this.socket = socket;
    this.options = options;
  }

  async serve(): Promise<void> {
    const reader = new ByteReader();
    this.socket.on('data', (data: Buffer) => reader.push(data));
    this.socket.on('error', () => {}).on('close', () => reader.end());
    try {
      for (let header; (header = await reader.exactly(HEADER_BYTES));) {
        const length = header.readUInt32LE(12);
        // Anything else that finds the port, such as a web page's request, is dropped here.
        if (header.readInt32LE(20) !== ~header.readInt32LE(0) || length > MAX_PAYLOAD) break;
        const payload = await reader.exactly(length);
        if (!payload) break;
        this.receive(header.toString('latin1', 0, 4), header.readUInt32LE(4), header.readUInt32LE(8), payload);
      }
    } finally {
      this.socket.destroy();
      for (const id of this.streams.keys()) this.forget(id);
    }
  }

  private receive(command: string, first: number, second: number, payload: Buffer): void {
    if (command === 'CNXN') return this.greet(first, second);
    if (!this.terms) return;
    if (command === 'OPEN') return this.open(first, payload.toString().replace(/\0+$/, ''));
    const stream = this.streams.get(second);
    if (!stream) return;
    if (command === 'OKAY') stream.onTaken?.();
    else if (command === 'CLSE') this.close(second);
    else if (command === 'WRTE') {
      stream.input.push(payload);
      this.send('OKAY', second, first);
    }
  }

  private greet(version: number, maxPayload: number): void {
    if (maxPayload === 0) return void this.socket.destroy();
    for (const id of this.streams.keys()) this.forget(id);
    this.terms = { version: Math.min(version, VERSION), maxPayload: Math.min(maxPayload, MAX_PAYLOAD) };
    this.send('CNXN', this.terms.version, this.terms.maxPayload, Buffer.from(this.options.banner));
  }

  private open(remoteId: number, name: string): void {
    const service = this.options.serviceFor(name);
    if (!service) return this.send('CLSE', 0, remoteId);
    const id = ++this.lastId;
    const stream: OpenStream = { input: new ByteReader(), remoteId, closed: new AbortController() };
    const { signal } = stream.closed;
    this.streams.set(id, stream);
    this.send('OKAY', id, remoteId);
    let written = Promise.resolve();
    const write = (data: Buffer): Promise<void> => (written = written.then(() => this.write(id, stream, data)));
    void service({ input: stream.input, write, signal })
      .catch((error: unknown) => signal.aborted || this.options.onError(error))
      .then(() => written)
      .then(() => this.close(id));
  }

  /** A stream may have only one payload on its way. */
  private async write(id: number, stream: OpenStream, data: Buffer): Promise<void> {
    const size = this.terms?.maxPayload ?? MAX_PAYLOAD;
    for (let start = 0; start < data.length && this.streams.has(id); start += size) {
      this.send('WRTE', id, stream.remoteId, data.subarray(start, start + size));
      await new Promise<void>((resolve) => (stream.onTaken = resolve));
    }
  }

  private close(id: number): void {
    const stream = this.streams.get(id);
    if (stream) this.send('CLSE', id, stream.remoteId);
    this.forget(id);
  }

  private forget(id: number): void {
    const stream = this.streams.get(id);
    this.streams.delete(id);
    stream?.input.end();
    stream?.closed.abort();
    stream?.onTaken?.();
  }

  private send(command: string, first: number, second: number, payload: Buffer = Buffer.alloc(0)): void {
    const summed = command === 'CNXN' || this.terms?.version !== VERSION;
    const header = Buffer.alloc(HEADER_BYTES);
    header.write(command, 'latin1');
    header.writeUInt32LE(first, 4);
    header.writeUInt32LE(second, 8);
    header.writeUInt32LE(payload.length, 12);
    header.writeUInt32LE(summed ? payload.reduce((sum, byte) => sum + byte, 0) : 0, 16);
    header.writeInt32LE(~header.readInt32LE(0), 20);
    if (this.socket.writable) this.socket.write(Buffer.concat([header, payload]));
  }
}
