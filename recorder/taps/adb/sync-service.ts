import { PassThrough } from 'node:stream';
import { Observation, type ObservationSink } from '../observation.ts';
import { Hangup, Reader, type Peer } from './wire.ts';

/** The size of the record that answers each query, from adb's file_sync_protocol.h. */
const STAT_BYTES: Record<string, number | undefined> = { STAT: 16, STA2: 72, LST2: 72 };
const ENTRY_BYTES: Record<string, number | undefined> = { LIST: 20, LIS2: 76 };
const MAX_CHUNK_BYTES = 1 << 20;

/** Passes a file transfer through untouched, and records what was pulled and the names of what was pushed. */
export async function relaySync(client: Peer, server: Peer, sink: ObservationSink): Promise<void> {
  const [asked, answered] = [new PassThrough(), new PassThrough()];
  const copyTo = (copy: PassThrough) => (chunk: Buffer) => copy.writable && copy.write(chunk);
  const following = follow(new Reader(asked), new Reader(answered), sink).catch((error: unknown) => {
    if (!(error instanceof Hangup)) throw error;
  });
  const stopCopying = (): void => [asked, answered].forEach((copy) => copy.end());
  following.then(stopCopying, stopCopying);
  client.feed(server, copyTo(asked));
  await server.pump(client, copyTo(answered));
  stopCopying();
  await following;
}

async function follow(asked: Reader, answered: Reader, sink: ObservationSink): Promise<void> {
  for (;;) {
    const { id, data } = await nextChunk(asked);
    const [statBytes, entryBytes] = [STAT_BYTES[id], ENTRY_BYTES[id]];
    if (statBytes) await answered.exactly(statBytes);
    else if (entryBytes) await skipListing(answered, entryBytes);
    else if (id === 'RECV' || id === 'RCV2') {
      if (id === 'RCV2') await asked.exactly(8);
      await followAnswer(answered, new Observation(sink, `pull ${data.toString()}`));
    } else if (id === 'SEND' || id === 'SND2') {
      // The older request ends in a comma and the file's mode.
      const observation = new Observation(sink, `push ${data.toString().replace(/,\d+$/, '')}`);
      if (id === 'SND2') await asked.exactly(12);
      while ((await nextChunk(asked)).id === 'DATA');
      await followAnswer(answered, observation);
    } else return;
  }
}

/** Any DATA chunks, then DONE, OKAY or FAIL. */
async function followAnswer(answered: Reader, observation: Observation): Promise<void> {
  let id = 'DATA';
  try {
    while (id === 'DATA') {
      const chunk = await nextChunk(answered);
      observation.add(chunk.data);
      id = chunk.id;
    }
  } finally {
    observation.end(id !== 'DONE' && id !== 'OKAY');
  }
}

async function skipListing(answered: Reader, entryBytes: number): Promise<void> {
  for (;;) {
    const entry = await answered.exactly(entryBytes);
    if (entry.toString('latin1', 0, 4) === 'DONE') return;
    await answered.exactly(entry.readUInt32LE(entryBytes - 4));
  }
}

async function nextChunk(from: Reader): Promise<{ id: string; data: Buffer }> {
  const header = await from.exactly(8);
  const id = header.toString('latin1', 0, 4);
  // In DONE the number is a time, not a length.
  const length = id === 'DONE' ? 0 : header.readUInt32LE(4);
  if (length > MAX_CHUNK_BYTES) throw new Hangup();
  return { id, data: await from.exactly(length) };
}
