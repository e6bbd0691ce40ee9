import { createHash } from 'node:crypto';

const MIN_BYTES = 2048;
const MAX_BYTES = 65_536;
/** Twelve zero bits come up once in 4 KB. */
const BOUNDARY_MASK = 0xfff00000;
const GEAR = Int32Array.from({ length: 256 }, (_, byte) =>
  createHash('sha256').update(`${byte}`).digest().readInt32LE(),
);

/** Cuts where the content says (a gear hash), so text that recurs gives the same chunks wherever it has moved to. */
export function splitByContent(data: Buffer): Buffer[] {
  const chunks: Buffer[] = [];
  let start = 0;
  let hash = 0;
  for (let index = 0; index < data.length; index++) {
    hash = ((hash << 1) + (GEAR[data[index] as number] as number)) | 0;
    const length = index + 1 - start;
    if (length >= MAX_BYTES || (length >= MIN_BYTES && (hash & BOUNDARY_MASK) === 0)) {
      chunks.push(data.subarray(start, index + 1));
      start = index + 1;
    }
  }
  if (start < data.length) chunks.push(data.subarray(start));
  return chunks;
}
