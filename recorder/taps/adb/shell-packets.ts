import { Hangup, type Reader } from './wire.ts';

/** The streams of `shell,v2:`. The older `shell:` and `exec:` carry bare bytes, and no exit code. */
export const STDIN = 0;
export const STDOUT = 1;
export const STDERR = 2;
export const EXIT = 3;
export const CLOSE_STDIN = 4;
const MAX_PACKET_BYTES = 16 << 20;

export interface Packet {
  id: number;
  data: Buffer;
}

/** What one side sends, to its end. Bare bytes count as packets of `bareId`. */
export async function* packetsOf(from: Reader, v2: boolean, bareId: number): AsyncGenerator<Packet> {
  try {
    while (v2) {
      const header = await from.exactly(5);
      if (header.readUInt32LE(1) > MAX_PACKET_BYTES) return;
      yield { id: header.readUInt8(), data: await from.exactly(header.readUInt32LE(1)) };
    }
    for (let data = await from.some(); data; data = await from.some()) yield { id: bareId, data };
  } catch (error) {
    if (!(error instanceof Hangup)) throw error;
  }
}

export function encode({ id, data }: Packet, v2: boolean): Buffer {
  if (!v2) return id <= STDERR ? data : Buffer.alloc(0);
  const header = Buffer.from([id, 0, 0, 0, 0]);
  header.writeUInt32LE(data.length, 1);
  return Buffer.concat([header, data]);
}

export function isOutput({ id }: Packet): boolean {
  return id === STDOUT || id === STDERR;
}
