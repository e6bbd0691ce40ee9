import net, { type Socket } from 'node:net';
import { codeOf, messageOf } from '../../../core/errors.ts';
import type { Sink } from '../../sink.ts';
import type { ScriptWatcher } from './effects.ts';
import { linesOf, serveHost } from './host-requests.ts';
import { Observation, type ObservationSink } from '../observation.ts';
import { openService, serveShell, shellRequestOf } from './shell-service.ts';
import { readsStdin, StdinShell } from './stdin-shell.ts';
import { relaySync } from './sync-service.ts';
import { dial, Hangup, listen, Peer, type AdbAddress } from './wire.ts';

export interface AdbTapOptions {
  server: AdbAddress;
  /** The only device that clients see. */
  serial: string;
  /** Whether the device has `shell,v2:`. */
  exitCodes: boolean;
  sink: ObservationSink & Pick<Sink, 'fault'>;
  watcher: ScriptWatcher;
}

export interface AdbTap {
  /** Points a client at the tap. */
  env: Record<string, string>;
  /** Whether a client has asked the device for anything. */
  readonly used: boolean;
  /** To clients the device is unplugged, until what it returns is called. */
  cut(): () => void;
  close(): Promise<void>;
}

const TUNNEL = /^(tcp|local[a-z]*):|^host.*:forward:/;

/** Stands in for an adb server. */
export async function startAdbTap(options: AdbTapOptions): Promise<AdbTap> {
  const open = new Map<Socket, Promise<void>>();
  let used = false;
  let cuts = 0;
  const listener = net.createServer((socket) => {
    const session = new Session(new Peer(socket), options, () => cuts > 0);
    const serving = session
      .serve(() => (used = true))
      .catch((error: unknown) => {
        // A server that has gone is reported by whoever watches the device.
        if (error instanceof Hangup || /^E[A-Z]+$/.test(codeOf(error) ?? '')) return;
        options.sink.fault(`The adb tap failed: ${messageOf(error)}`);
      })
      .finally(() => socket.destroySoon());
    open.set(socket, serving);
    socket.on('close', () => void serving.then(() => open.delete(socket)));
  });
  return {
    env: adbEnv(await listen(listener), options.serial),
    get used() {
      return used;
    },
    cut() {
      cuts++;
      for (const socket of open.keys()) socket.destroy();
      return () => void cuts--;
    },
    async close() {
      listener.close();
      for (const socket of open.keys()) socket.destroy();
      await Promise.all(open.values());
    },
  };
}

/** Each client library reads another of these. */
export function adbEnv(address: AdbAddress, serial: string): Record<string, string> {
  if ('path' in address) return { ADB_SERVER_SOCKET: `localfilesystem:${address.path}`, ANDROID_SERIAL: serial };
  const { host, port } = address;
  return {
    ADB_SERVER_SOCKET: `tcp:${net.isIPv6(host) ? `[${host}]` : host}:${port}`,
    ANDROID_ADB_SERVER_ADDRESS: host,
    ANDROID_ADB_SERVER_HOST: host,
    ANDROID_ADB_SERVER_PORT: String(port),
    ANDROID_SERIAL: serial,
  };
}

/** One client's connection: requests for the server, then at most one service of the device. */
class Session {
  private readonly client: Peer;
  private readonly options: AdbTapOptions;
  private readonly unplugged: () => boolean;

  constructor(client: Peer, options: AdbTapOptions, unplugged: () => boolean) {
    this.unplugged = unplugged;
    this.client = client;
    this.options = options;
  }

  async serve(onUse: () => void): Promise<void> {
    const { client } = this;
    const { serial, sink } = this.options;
    const note = (request: string, answer: string, isError: boolean): void => {
      const observation = new Observation(sink, request);
      observation.add(Buffer.from(answer));
      observation.end(isError);
    };
    let request = await client.message();
    const server = await this.dial();
    for (; ; request = await client.message()) {
      if (TUNNEL.test(request)) {
        const reason = 'the agent opened a tunnel to the device, and the lab cannot read what goes through it';
        sink.emit({ type: 'capture.missing', what: 'some inputs', reason });
      }
      if (!/^host[-:]/.test(request)) break;
      const context = {
        serial,
        client,
        server,
        note,
        unplugged: this.unplugged,
        transportId: () => this.transportId(),
      };
      if (!(await serveHost(request, context))) return;
    }
    onUse();
    await this.serveDevice(request, server);
  }

  private async serveDevice(request: string, server: Peer): Promise<void> {
    const { client } = this;
    const { sink, watcher, exitCodes } = this.options;
    const context = { client, server, sink, watcher, redial: exitCodes ? () => this.dialDevice() : undefined };
    const shell = shellRequestOf(request);
    if (shell) return readsStdin(shell) ? new StdinShell(shell, context).serve() : serveShell(shell, context);

    const observation = new Observation(sink, request);
    await openService(request, context, observation);
    if (request === 'sync:') return relaySync(client, server, sink);
    client.feed(server);
    await server.pump(client, (chunk) => observation.add(chunk));
    observation.end(false);
  }

  /** A connection to the server that ends with the client's. */
  private async dial(): Promise<Peer> {
    const { socket } = this.client;
    const server = await dial(this.options.server);
    const hangUp = (): void => server.socket.destroySoon();
    server.socket.on('close', () => socket.off('close', hangUp));
    if (socket.destroyed) hangUp();
    else socket.on('close', hangUp);
    return server;
  }

  private async dialDevice(): Promise<Peer> {
    const server = await this.dial();
    if ((await server.ask(`host:transport:${this.options.serial}`)) !== undefined) throw new Hangup();
    return server;
  }

  private async transportId(): Promise<string | undefined> {
    const server = await this.dial();
    await server.ask('host:devices-l');
    return /transport_id:(\d+)\s*$/.exec(linesOf(this.options.serial, await server.message()))?.[1];
  }
}
