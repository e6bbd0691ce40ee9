import { PNG } from 'pngjs';
import type { Size } from '../../core/ui.ts';

/** A PNG with its size. */
export interface Picture extends Size {
  png: Buffer;
}

export function pictureOf(png: Buffer): Picture {
  return { png, width: png.readUInt32BE(16), height: png.readUInt32BE(20) };
}

export function blackScreen({ width, height }: Size): Buffer {
  return PNG.sync.write(new PNG({ width, height }), { colorType: 0, inputHasAlpha: false, inputColorType: 0 });
}

/** Each new pixel is the mean of those that it stands for, so that thin strokes survive. */
export function shrink(picture: Picture, longSide: number): Picture {
  const scale = longSide / Math.max(picture.width, picture.height);
  if (scale >= 1) return picture;
  const source = PNG.sync.read(picture.png);
  const [width, height] = [source.width, source.height].map((side) => Math.max(1, Math.round(side * scale))) as [
    number,
    number,
  ];
  const sums = new Uint32Array(width * height * 4);
  for (let y = 0, from = 0; y < source.height; y++) {
    const row = Math.floor((y * height) / source.height) * width;
    for (let x = 0; x < source.width; x++, from += 4) {
      const to = (row + Math.floor((x * width) / source.width)) * 4;
      for (let channel = 0; channel < 3; channel++)
        sums[to + channel] = (sums[to + channel] ?? 0) + (source.data[from + channel] ?? 0);
      sums[to + 3] = (sums[to + 3] ?? 0) + 1;
    }
  }
  const small = new PNG({ width, height });
  sums.forEach((sum, at) => (small.data[at] = at % 4 === 3 ? 255 : Math.round(sum / (sums[at | 3] ?? 1))));
  return { png: PNG.sync.write(small, { colorType: 2, filterType: 1 }), width, height };
}
