// IVF is the simplest container that gives each frame a time. Here it counts in milliseconds.
import type { Size } from '../../core/ui.ts';

export const IVF_INPUT = ['-f', 'ivf', '-probesize', '32', '-analyzeduration', '0', '-threads', '1', '-i', 'pipe:0'];

/** `codec` is `MJPG` or `MPNG`. */
export function ivfHeader({ width, height }: Size, codec = 'MJPG'): Buffer {
  const header = Buffer.alloc(32);
  header.write('DKIF');
  header.writeUInt16LE(header.length, 6);
  header.write(codec, 8);
  header.writeUInt16LE(width, 12);
  header.writeUInt16LE(height, 14);
  header.writeUInt32LE(1000, 16);
  header.writeUInt32LE(1, 20);
  return header;
}

export function ivfFrame(picture: Buffer, ms: number): Buffer {
  const header = Buffer.alloc(12);
  header.writeUInt32LE(picture.length);
  header.writeBigUInt64LE(BigInt(Math.round(ms)), 4);
  return Buffer.concat([header, picture]);
}

/** H.264 takes no odd side. */
export function evenSize({ width, height }: Size): Size {
  return { width: width + (width % 2), height: height + (height % 2) };
}

/** Puts a frame of any size in the middle of this one. */
export function fitFilter({ width, height }: Size): string {
  const frame = `${width}:${height}`;
  return `scale=${frame}:force_original_aspect_ratio=decrease:force_divisible_by=2:out_range=tv,pad=${frame}:-1:-1`;
}
