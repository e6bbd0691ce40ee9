import { execFile } from 'node:child_process';
import net from 'node:net';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { AdbServerClient } from '@yume-chan/adb';
import { AdbServerNodeTcpConnector } from '@yume-chan/adb-server-node-tcp';
import { LabFault, messageOf } from '../../../../core/errors.ts';
import { LOOPBACK } from '../../../loopback.ts';
import { tailOf, type Scope } from '../../../process/scope.ts';
import { onPath } from '../../../programs.ts';
import { listen, type AdbAddress } from '../../../taps/adb/wire.ts';
import { TIMED_OUT, within } from '../../../waiting.ts';

const DEFAULT_PORT = 5037;
const START_PATIENCE_MS = 60_000;
const ANSWER_PATIENCE_MS = 20_000;

export class AdbServer {
  readonly address: AdbAddress;
  readonly client: AdbServerClient;

  constructor(address: AdbAddress) {
    this.address = address;
    this.client = new AdbServerClient(new AdbServerNodeTcpConnector(address));
  }

  get place(): string {
    return 'path' in this.address ? this.address.path : `${this.address.host}:${this.address.port}`;
  }

  /** The answer to a request for the server itself. */
  async query(request: string): Promise<string> {
    const asking = this.client.createConnection(request).then(async (stream) => {
      try {
        return await stream.readString();
      } finally {
        await stream.dispose();
      }
    });
    const answer = await within(ANSWER_PATIENCE_MS, asking);
    if (answer === TIMED_OUT) throw new Error(`no answer came within ${ANSWER_PATIENCE_MS / 1000}s`);
    return answer;
  }

  /** Each serial's state, such as `device`, `offline` or `unauthorized`. */
  async devices(): Promise<Map<string, string>> {
    const lines = (await this.query('host:devices')).matchAll(/^(.+?)\t(.+)$/gm);
    return new Map([...lines].map(([, serial = '', state = '']) => [serial, state]));
  }

  /** Why it does not answer, if it does not. */
  async problem(): Promise<string | undefined> {
    return this.query('host:version').then(() => undefined, messageOf);
  }
}

/** The one on PATH, then the Android SDK's. */
export function findAdb(): string | undefined {
  const kits = [process.env.ANDROID_HOME, process.env.ANDROID_SDK_ROOT].flatMap((kit) => kit || []);
  return ['adb', ...kits.map((kit) => path.join(kit, 'platform-tools', 'adb'))].map(onPath).find(Boolean);
}

export function needAdb(): string {
  const adb = findAdb();
  if (!adb) throw new LabFault('adb was not found. `faillab doctor` says how to get it.');
  return adb;
}

export async function adbVersion(adb: string): Promise<string> {
  const { stdout } = await promisify(execFile)(adb, ['version']);
  return (/^Version (\S+)/m.exec(stdout) ?? /version (\S+)/.exec(stdout))?.[1] ?? 'unknown';
}

/** A server that looks for no devices, and knows only those that it is told to connect to. */
export async function startPrivateServer(scope: Scope, signal: AbortSignal, tries = 3): Promise<AdbServer> {
  const adb = needAdb();
  const home = scope.tempFolder();
  // Not a socket file, where adb's short queue turns away a burst of connections.
  const address = await freePort();
  const inherited = Object.entries(process.env).filter(([name]) => !/^(ADB|ANDROID)_/.test(name));
  const env = { ...Object.fromEntries(inherited), HOME: home, TMPDIR: home, ADB_MDNS: '0', ADB_USB: '0', ADB_EMU: '0' };
  const { child, exited } = scope.spawn(adb, ['-L', listenSpec(address), 'nodaemon', 'server'], {
    env,
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  const said = tailOf(child.stderr, 400);
  let ended = false;
  void exited.then(() => (ended = true));

  const server = new AdbServer(address);
  const deadline = performance.now() + START_PATIENCE_MS;
  while (await server.problem()) {
    // Another program may have taken the port first.
    if (ended && tries > 1) return startPrivateServer(scope, signal, tries - 1);
    if (ended || performance.now() > deadline)
      throw new LabFault(`The adb server did not start: ${said() || 'it printed nothing'}. Run \`faillab doctor\`.`);
    await sleep(20, undefined, { signal });
  }
  return server;
}

/** The server that the user's own `adb` would use. Like `adb`, this starts a local one and leaves it running. */
export async function usersServer(signal: AbortSignal): Promise<AdbServer> {
  const address = addressFrom(process.env);
  const server = new AdbServer(address);
  let problem = await server.problem();
  if (problem && ('path' in address || [LOOPBACK, 'localhost'].includes(address.host))) {
    // Another run may be starting it too, so only the result counts.
    const failure = await promisify(execFile)(needAdb(), ['-L', listenSpec(address), 'start-server'], {
      signal,
      timeout: START_PATIENCE_MS,
    }).then(() => undefined, messageOf);
    problem = (await server.problem()) && (failure ?? problem);
  }
  if (!problem) return server;
  throw new LabFault(
    `The adb server at ${server.place} does not answer: ${problem.trim()}. Start it, or correct ADB_SERVER_SOCKET or ANDROID_ADB_SERVER_PORT.`,
  );
}

export function addressFrom(env: NodeJS.ProcessEnv): AdbAddress {
  const { ADB_SERVER_SOCKET: spec, ANDROID_ADB_SERVER_ADDRESS: host, ANDROID_ADB_SERVER_PORT: port } = env;
  const tcp = (name: string | undefined, number: string | undefined, problem: string): AdbAddress => {
    if (!/^[1-9]\d*$/.test(number ?? '') || Number(number) > 65_535) throw new LabFault(problem);
    return { host: name?.replace(/^\[|\]$/g, '') || LOOPBACK, port: Number(number) };
  };
  if (!spec) return tcp(host, port || String(DEFAULT_PORT), `ANDROID_ADB_SERVER_PORT is ${port}, which is no port.`);
  const file = /^local(?:filesystem)?:(.+)$/.exec(spec)?.[1];
  if (file) return { path: file };
  const [, name, number] = /^tcp:(?:(.+):)?(\d+)$/.exec(spec) ?? [];
  return tcp(name, number, `ADB_SERVER_SOCKET is ${spec}. Use tcp:PORT, tcp:HOST:PORT or localfilesystem:PATH.`);
}

/** adb listens only where the host is left out. */
function listenSpec(address: AdbAddress): string {
  return 'path' in address ? `localfilesystem:${address.path}` : `tcp:${address.port}`;
}

async function freePort(): Promise<AdbAddress> {
  const probe = net.createServer();
  const address = await listen(probe);
  await new Promise((resolve) => probe.close(resolve));
  return address;
}
