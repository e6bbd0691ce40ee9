// The `sync:` service, behind `adb pull`, `push` and `ls`.
import { FileError, MAX_BYTES, type Entry, type Files } from '../shell/files.ts';
import type { Stream } from './daemon.ts';

const MAX_CHUNK = 64 << 10;
const MAX_PATH = 1024;

class Refusal extends Error {}

export async function serveSync(stream: Stream, files: Files): Promise<void> {
  try {
    for (let request; (request = await readHeader(stream)) && request.id !== 'QUIT';) {
      if (request.number > MAX_PATH) throw new Refusal('path too long');
      const path = (await stream.input.exactly(request.number))?.toString();
      if (path === undefined) return;
      if (request.id === 'STAT') await stream.write(message('STAT', numbersOf(files.find(path))));
      else if (request.id === 'LIST') await stream.write(listing(files, path));
      else if (request.id === 'RECV') await stream.write(content(files, path));
      else if (request.id === 'SEND') await receive(stream, files, path);
      else throw new Refusal(`unknown command ${request.id}`);
    }
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    await stream.write(withLength('FAIL', Buffer.from(error.message)));
  }
}

async function readHeader({ input }: Stream): Promise<{ id: string; number: number } | undefined> {
  const header = await input.exactly(8);
  return header && { id: header.toString('latin1', 0, 4), number: header.readUInt32LE(4) };
}

function message(id: string, numbers: number[], tail: Buffer = Buffer.alloc(0)): Buffer {
  const head = Buffer.alloc(4 + 4 * numbers.length);
  head.write(id, 'latin1');
  numbers.forEach((number, index) => head.writeUInt32LE(number, 4 + 4 * index));
  return Buffer.concat([head, tail]);
}

function withLength(id: string, data: Buffer): Buffer {
  return message(id, [data.length], data);
}

/** All zero for a file that is not there. */
function numbersOf(entry: Entry | undefined): number[] {
  return entry ? [entry.mode, entry.size, entry.modified] : [0, 0, 0];
}

function listing(files: Files, folder: string): Buffer {
  const entries = files.namesIn(folder).map((name) => {
    const bytes = Buffer.from(name);
    return message('DENT', [...numbersOf(files.find(`${folder}/${name}`)), bytes.length], bytes);
  });
  return Buffer.concat([...entries, message('DONE', [0, 0, 0, 0])]);
}

function content(files: Files, path: string): Buffer {
  const data = refusing('open failed', () => files.read(path));
  const chunks = Array.from({ length: Math.ceil(data.length / MAX_CHUNK) }, (_, index) =>
    withLength('DATA', data.subarray(index * MAX_CHUNK, (index + 1) * MAX_CHUNK)),
  );
  return Buffer.concat([...chunks, message('DONE', [0])]);
}

async function receive(stream: Stream, files: Files, pathAndMode: string): Promise<void> {
  const path = /^(.*),\w+$/s.exec(pathAndMode)?.[1];
  if (path === undefined) throw new Refusal('missing , in ID_SEND');
  const chunks: Buffer[] = [];
  let size = 0;
  // The client listens only once it has sent everything, so even a file that is too large is read to its end.
  for (let header; (header = await readHeader(stream));) {
    if (header.id === 'DONE') {
      const modified = header.number;
      if (size > MAX_BYTES) throw new Refusal('write failed: No space left on device');
      refusing("couldn't create file", () => {
        files.makeFolders(`${path}/..`);
        files.write(path, Buffer.concat(chunks), modified);
      });
      return stream.write(message('OKAY', [0]));
    }
    if (header.id !== 'DATA' || header.number > MAX_CHUNK) throw new Refusal('invalid data message');
    const chunk = await stream.input.exactly(header.number);
    size += header.number;
    if (chunk && size <= MAX_BYTES) chunks.push(chunk);
  }
}

function refusing<T>(what: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw error instanceof FileError ? new Refusal(`${what}: ${error.reason}`) : error;
  }
}
