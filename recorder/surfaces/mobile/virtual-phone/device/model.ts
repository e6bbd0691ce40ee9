// What the phone says that it is.
import type { Size } from '../../../../../core/ui.ts';
import { ABOUT } from '../../../../../tasks/phone/about.ts';

export const ANDROID = ABOUT;
export const SIZE: Size = { width: 720, height: 1600 };
/** Device pixels to a CSS pixel. */
export const DENSITY = 2;
export const DPI = 160 * DENSITY;

/** In quarter turns. */
export type Rotation = 0 | 1 | 2 | 3;

export function sizeAt(rotation: Rotation): Size {
  return rotation % 2 === 0 ? SIZE : { width: SIZE.height, height: SIZE.width };
}
