import { until } from '../../waiting.ts';
import { message, OKAY, type Peer } from './wire.ts';

export interface HostContext {
  serial: string;
  client: Peer;
  server: Peer;
  /** The server's number for the run's device. */
  transportId(): Promise<string | undefined>;
  /** Whether a fault has taken the device away. */
  unplugged: () => boolean;
  /** Records a request that changes or tries to change something, and the answer. */
  note(request: string, answer: string, isError: boolean): void;
}

const SERVER_QUERIES = /^(version|host-features|server-status)$/;
const LISTS = /^((track-)?devices(-l)?|list-forward)$/;
const DEVICE_QUERIES = /^(get-(state|serialno|devpath)$|wait-for-|(kill)?forward:)/;

/**
 * Answers a request for the server itself as if the run's device were its only one. Nothing gets through that would
 * reach other users of the server. Resolves to whether the device was selected, in which case another request follows.
 */
export async function serveHost(request: string, context: HostContext): Promise<boolean> {
  const { serial, client, server } = context;
  const refuse = async (reason: string): Promise<false> => {
    context.note(request, reason, true);
    await client.refuse(reason);
    return false;
  };
  const { service, named, id } = addressOf(request, serial);
  if (named !== undefined && named !== serial) return refuse(`device '${named}' not found`);
  if (id !== undefined && id !== (await context.transportId())) return refuse(`no device with transport id '${id}'`);

  if (service === 'kill') {
    context.note(request, 'The lab left the adb server running.', false);
    await client.send(OKAY);
    return false;
  }
  if (context.unplugged() && !SERVER_QUERIES.test(service)) {
    const lists = LISTS.test(service);
    if (!lists && !service.startsWith('wait-for-')) return refuse(`device '${serial}' not found`);
    if (lists) await client.send(OKAY, message(''));
    if (lists && !service.startsWith('track-')) return false;
    await until(() => !context.unplugged() || client.socket.destroyed, Infinity);
    if (lists) return server.ask(`host:${service}`).then(() => passLists(context));
  }
  if (service === `connect:${serial}` || `${service}:5555` === `connect:${serial}`) {
    await client.send(OKAY, message(`already connected to ${serial}`));
    return false;
  }
  const forwarded = forServer(service, serial);
  if (!forwarded) return refuse(`Failure Lab does not pass on '${service}': this run has only the device ${serial}`);
  const refusal = await server.ask(forwarded);
  if (refusal !== undefined) return refuse(refusal);
  await client.send(OKAY);

  if (service.startsWith('tport:')) await client.send(await server.exactly(8));
  if (/^(tport|transport)/.test(service)) return true;
  if (service.startsWith('forward:')) context.note(request, '', false);
  client.feed(server);
  if (service === 'features') await client.send(message(withoutCompression(await server.message())));
  else if (LISTS.test(service)) await passLists(context);
  else await server.pump(client);
  return false;
}

/** The service, and the device that a request names by serial or by number. */
function addressOf(request: string, serial: string): { service: string; named?: string; id?: string } {
  // A serial may hold colons itself.
  const own = `host-serial:${serial}:`;
  const other = request.startsWith(own) ? undefined : /^host-serial:([^:]*(?::\d+(?=:))?)/.exec(request)?.[1];
  const service = request.replace(request.startsWith(own) ? own : /^host(-usb|-local|-transport-id:\d+)?:/, '');
  return {
    service,
    named: other ?? /^(?:transport|tport:serial):(.*)$/s.exec(service)?.[1],
    id: /^host[-:]transport-id:(\d+)/.exec(request)?.[1],
  };
}

function forServer(service: string, serial: string): string | undefined {
  if (service.startsWith('tport:')) return `host:tport:serial:${serial}`;
  if (service.startsWith('transport')) return `host:transport:${serial}`;
  if (SERVER_QUERIES.test(service) || LISTS.test(service)) return `host:${service}`;
  return service === 'features' || DEVICE_QUERIES.test(service) ? `host-serial:${serial}:${service}` : undefined;
}

/** A client that does not see these features moves its files as they are, so that the tap can read them. */
function withoutCompression(features: string): string {
  return features
    .split(',')
    .filter((feature) => !feature.startsWith('sendrecv_v2'))
    .join(',');
}

/** One list, or a new one at each change, until either side hangs up. */
async function passLists({ serial, client, server }: HostContext): Promise<never> {
  for (;;) await client.send(message(linesOf(serial, await server.message())));
}

export function linesOf(serial: string, list: string): string {
  return list
    .split(/(?<=\n)/)
    .filter((line) => line.startsWith(serial) && /\s/.test(line.charAt(serial.length)))
    .join('');
}
