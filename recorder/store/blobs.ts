import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import zlib from 'node:zlib';
import { blobIdSchema } from '../../core/model.ts';
import { writeAtomically } from './atomic-write.ts';
import { splitByContent } from './chunks.ts';

/** A blob file's first byte says what the rest is. */
const TAG = { raw: 0x52, deflated: 0x5a, chunks: 0x43, indirect: 0x49 } as const;
const ID_LENGTH = 64;
const SPLIT_ABOVE_BYTES = 16_384;

/** Payloads by the SHA-256 of their content, shared by all the runs of a lab. */
export class BlobStore {
  private readonly folder: string;

  constructor(folder: string) {
    this.folder = folder;
  }

  /** Long text is stored in chunks, so a prompt that repeats its history costs only what is new in it. */
  put(content: string | Buffer): string {
    return typeof content === 'string' ? this.putSplit(Buffer.from(content)) : this.store(content, pack);
  }

  /** Undefined where the blob is missing or does not match its id. */
  get(id: string): Buffer | undefined {
    if (!blobIdSchema.safeParse(id).success) return undefined;
    try {
      const data = this.read(id);
      return sha256(data) === id ? data : undefined;
    } catch {
      return undefined;
    }
  }

  /** Whether its file is there. Its content is not checked. */
  has(id: string): boolean {
    return blobIdSchema.safeParse(id).success && fs.existsSync(this.fileOf(id));
  }

  /** The blobs that make up this one, in order: its chunks, or else itself. Undefined where it is missing. */
  partsOf(id: string): string[] | undefined {
    if (!blobIdSchema.safeParse(id).success) return undefined;
    try {
      return this.chunksIn(fs.readFileSync(this.fileOf(id))) ?? [id];
    } catch {
      return undefined;
    }
  }

  private putSplit(data: Buffer): string {
    return this.store(data, () => {
      const chunks = data.length > SPLIT_ABOVE_BYTES ? splitByContent(data) : [];
      if (chunks.length < 2) return pack(data);
      const list = Buffer.from(chunks.map((chunk) => this.store(chunk, pack)).join(''), 'hex');
      if (list.length <= SPLIT_ABOVE_BYTES) return tagged(TAG.chunks, list);
      return tagged(TAG.indirect, Buffer.from(this.putSplit(list), 'hex'));
    });
  }

  private store(data: Buffer, encode: (data: Buffer) => Buffer): string {
    const id = sha256(data);
    const file = this.fileOf(id);
    if (!fs.existsSync(file)) {
      fs.mkdirSync(path.dirname(file), { recursive: true });
      writeAtomically(file, encode(data));
    }
    return id;
  }

  private read(id: string): Buffer {
    const file = fs.readFileSync(this.fileOf(id));
    const chunks = this.chunksIn(file);
    if (chunks) return Buffer.concat(chunks.map((chunk) => this.read(chunk)));
    return file[0] === TAG.raw
      ? file.subarray(1)
      : zlib.inflateSync(file.subarray(1), { chunkSize: Math.max(1024, file.length * 8) });
  }

  private chunksIn(file: Buffer): string[] | undefined {
    if (file[0] === TAG.raw || file[0] === TAG.deflated) return undefined;
    const body = file.subarray(1);
    const list = (file[0] === TAG.indirect ? this.read(body.toString('hex')) : body).toString('hex');
    return Array.from({ length: list.length / ID_LENGTH }, (_, at) => list.slice(at * ID_LENGTH, (at + 1) * ID_LENGTH));
  }

  private fileOf(id: string): string {
    return path.join(this.folder, id.slice(0, 2), id.slice(2));
  }
}

function sha256(data: Buffer): string {
  return createHash('sha256').update(data).digest('hex');
}

function pack(data: Buffer): Buffer {
  const deflated = zlib.deflateSync(data, { level: 3 });
  return deflated.length < data.length ? tagged(TAG.deflated, deflated) : tagged(TAG.raw, data);
}

function tagged(tag: number, body: Buffer): Buffer {
  return Buffer.concat([Buffer.of(tag), body]);
}
