import { PNG } from 'pngjs';
import type { Point } from '../../../core/ui.ts';

const TOLERANCE = 3;
/** A patch is at least this many pixels wide, which the soft edge of a letter never is. */
const LEAST_WIDTH = 20;

/** How a scripted model finds a button in a screenshot: the middle of the lowest patch of its colour. */
export function lowestPatch(png: Buffer, colour: [number, number, number]): Point | undefined {
  const { width, height, data } = PNG.sync.read(png);
  const fits = (x: number, y: number): boolean =>
    colour.every((level, channel) => Math.abs((data[(y * width + x) * 4 + channel] ?? 0) - level) <= TOLERANCE);
  const columns = (y: number): number[] => Array.from({ length: width }, (_, x) => x).filter((x) => fits(x, y));
  let bottom = height - 1;
  while (bottom >= 0 && columns(bottom).length < LEAST_WIDTH) bottom--;
  if (bottom < 0) return undefined;
  let top = bottom;
  while (top > 0 && columns(top - 1).length >= LEAST_WIDTH) top--;
  const across = columns(bottom);
  return { x: across[across.length >> 1] ?? 0, y: (top + bottom) >> 1 };
}
