import { effectsOf, type ScriptWatcher } from './effects.ts';
import { Observation, type ObservationSink } from '../observation.ts';
import { CLOSE_STDIN, encode, EXIT, isOutput, packetsOf, STDOUT } from './shell-packets.ts';
import { piecesOf, quoted, type Piece } from './shell-script.ts';
import { Hangup, OKAY, type Peer } from './wire.ts';

export interface ShellRequest {
  /** As the client sent it. */
  request: string;
  script: string;
  v2: boolean;
  terminal: boolean;
}

export interface ShellContext {
  client: Peer;
  server: Peer;
  sink: ObservationSink;
  watcher: ScriptWatcher;
  /** Opens one more connection to the device. Absent if the device cannot report exit codes. */
  redial?: () => Promise<Peer>;
}

/** Enough of a command's output to tell whether it failed. */
const WATCHED_CHARACTERS = 2000;

export function shellRequestOf(request: string): ShellRequest | undefined {
  const [, service, options = '', rest = ''] = /^(shell|exec|abb|abb_exec)(,[^:]*)?:(.*)$/s.exec(request) ?? [];
  if (!service) return undefined;
  if (service.startsWith('abb')) {
    const script = ['cmd', ...rest.split('\0').filter(Boolean).map(quoted)].join(' ');
    return { request, script, v2: service === 'abb', terminal: false };
  }
  const has = (option: string): boolean => options.split(',').includes(option);
  return { request, script: rest, v2: has('v2'), terminal: has('pty') || (rest === '' && !has('raw')) };
}

/** Runs a script that came with its request. */
export async function serveShell(shell: ShellRequest, context: ShellContext): Promise<void> {
  const { client, server, sink, watcher, redial } = context;
  const observation = new Observation(sink, shell.script);

  /** Resolves to the exit code, where there is one. The watcher hears of the end before the client does. */
  const run = async (script: string, device: Peer, v2: boolean, open: () => Promise<void>): Promise<number | void> => {
    const ended = await watcher.begin(effectsOf(script), () => client.socket.destroyed);
    let output = '';
    try {
      await open();
      for await (const packet of packetsOf(device, v2, STDOUT)) {
        if (packet.id === EXIT) return packet.data[0];
        if (isOutput(packet)) observation.add(packet.data);
        output += packet.data.toString('latin1', 0, Math.max(0, WATCHED_CHARACTERS - output.length));
        await client.send(encode(packet, shell.v2));
      }
    } finally {
      ended(output);
    }
  };

  const runWhole = (): Promise<number | void> =>
    run(shell.script, server, shell.v2, async () => {
      await openService(shell.request, context, observation);
      client.feed(server);
    });

  const runApart = async (pieces: Piece[], connect: () => Promise<Peer>): Promise<number | void> => {
    await client.send(OKAY);
    void drain(client);
    let code: number | void = 0;
    for (const { script, afterSuccess } of pieces) {
      if (code === undefined || client.socket.destroyed) return undefined;
      if (afterSuccess && code !== 0) continue;
      const device = await connect();
      code = await run(script, device, true, async () => {
        if ((await device.ask(`shell,v2,raw:${script}`)) !== undefined) throw new Hangup();
        await device.send(encode({ id: CLOSE_STDIN, data: Buffer.alloc(0) }, true));
      });
      device.socket.destroy();
    }
    return code;
  };

  // Between the gestures of one list the lab needs a look at the screen, or it could not name their targets.
  const pieces = shell.terminal ? undefined : piecesOf(shell.script);
  const gestures = pieces?.filter(({ script }) => effectsOf(script).inputs.length > 0) ?? [];
  let code: number | void = undefined;
  try {
    code = await (pieces && redial && gestures.length > 1 ? runApart(pieces, redial) : runWhole());
  } finally {
    observation.end(code === undefined ? shell.v2 : code !== 0);
  }
  if (code !== undefined) await client.send(encode({ id: EXIT, data: Buffer.from([code]) }, shell.v2));
}

/** Passes a request on, and its answer back. A refusal ends the connection. */
export async function openService(
  request: string,
  { client, server }: Pick<ShellContext, 'client' | 'server'>,
  observation: Observation,
): Promise<void> {
  const refusal = await server.ask(request);
  if (refusal === undefined) return client.send(OKAY);
  observation.add(Buffer.from(refusal));
  observation.end(true);
  await client.refuse(refusal);
  throw new Hangup();
}

/** A hang-up is only noticed by reading up to it. */
async function drain(client: Peer): Promise<void> {
  while (await client.some());
}
