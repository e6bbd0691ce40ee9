import { buffer } from 'node:stream/consumers';
import { AdbServerClient } from '@yume-chan/adb';
import { AdbServerNodeTcpConnector } from '@yume-chan/adb-server-node-tcp';

/** One device, through a running adb server. It never starts a server of its own. */
export class Adb {
  readonly serial: string;
  private readonly client: AdbServerClient;

  /** `socket` is as in ADB_SERVER_SOCKET: `tcp:HOST:PORT` or `tcp:PORT`. */
  constructor(socket: string, serial: string) {
    const [, host = '127.0.0.1', port] = /^tcp:(?:(.+):)?(\d+)$/.exec(socket) ?? [];
    if (!port) throw new Error(`ADB_SERVER_SOCKET is "${socket}", where tcp:HOST:PORT was expected.`);
    this.client = new AdbServerClient(new AdbServerNodeTcpConnector({ host, port: Number(port) }));
    this.serial = serial;
  }

  /** What a shell command printed, its errors included. */
  async bytes(command: string): Promise<Buffer> {
    const connection = await this.client.createConnection(`host:transport:${this.serial}`);
    await connection.writeString(`exec:${command}`);
    await connection.readOkay();
    return buffer(connection.release().readable);
  }

  async text(command: string): Promise<string> {
    return (await this.bytes(command)).toString().trim();
  }

  async isConnected(): Promise<boolean> {
    const devices = await this.client.getDevices().catch(() => []);
    return devices.some(({ serial, state }) => serial === this.serial && state === 'device');
  }
}
