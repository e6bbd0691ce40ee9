import zlib from 'node:zlib';

// Flushing, not finishing, reads a body that was cut off as far as it goes.
const flush = { finishFlush: zlib.constants.Z_SYNC_FLUSH };
const DECODERS = new Map<string, (bytes: Buffer) => Buffer>([
  ['identity', (bytes) => bytes],
  ['gzip', (bytes) => zlib.gunzipSync(bytes, flush)],
  ['deflate', (bytes) => zlib.inflateSync(bytes, flush)],
  ['br', (bytes) => zlib.brotliDecompressSync(bytes, { finishFlush: zlib.constants.BROTLI_OPERATION_FLUSH })],
]);

/** Undefined where the encoding is unknown or the bytes are not in it. */
export function decode(bytes: Buffer, encoding = 'identity'): Buffer | undefined {
  try {
    return DECODERS.get(encoding.trim().toLowerCase())?.(bytes);
  } catch {
    return undefined;
  }
}

/** An `Accept-Encoding` less what could not be read back, such as zstd. */
export function readableEncodings(accepted: string): string {
  const kept = accepted.split(',').filter((entry) => DECODERS.has(entry.replace(/;.*/, '').trim().toLowerCase()));
  return kept.join(',').trim() || 'identity';
}
