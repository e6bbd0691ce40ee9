import fs from 'node:fs';

const HEADER_BYTES = 8;

/**
 * How much of an MP4 is whole. A recording that was killed may end in part of a fragment, and Chromium gives up on a
 * video once it has read ahead into that. A file with no whole fragment is left for the player to judge.
 */
export function wholeLength(file: string): number {
  const descriptor = fs.openSync(file, 'r');
  try {
    const { size } = fs.fstatSync(descriptor);
    const header = Buffer.alloc(HEADER_BYTES);
    let whole = 0;
    let at = 0;
    while (fs.readSync(descriptor, header, 0, HEADER_BYTES, at) === HEADER_BYTES) {
      const length = header.readUInt32BE();
      // 0 and 1 stand for "to the end" and a 64-bit length, which fragments do not use.
      if (length < HEADER_BYTES || at + length > size) break;
      at += length;
      if (header.toString('latin1', 4) !== 'moof') whole = at;
    }
    return whole || size;
  } finally {
    fs.closeSync(descriptor);
  }
}
