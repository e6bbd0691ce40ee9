// What the phone says that it is.
import type { Size } from '../../../../../core/ui.ts';
import { ABOUT } from '../../../../../tasks/phone/about.ts';
import type { Settings } from '../../../../../tasks/phone/system-settings.ts';

export const ANDROID = ABOUT;
export const SIZE: Size = { width: 720, height: 1600 };
/** Device pixels to a CSS pixel. */
export const DENSITY = 2;
export const DPI = 160 * DENSITY;

/** Where Android keeps what `wm density` was given. */
export const FORCED_DPI = 'display_density_forced';

export function isDpi(written: string | undefined): boolean {
  return /^\d+$/.test(written ?? '') && Number(written) >= DPI / 2 && Number(written) <= DPI * 3;
}

export function forcedDpi({ secure }: Settings): number | undefined {
  return isDpi(secure[FORCED_DPI]) ? Number(secure[FORCED_DPI]) : undefined;
}

/** In quarter turns. */
export type Rotation = 0 | 1 | 2 | 3;

export function sizeAt(rotation: Rotation): Size {
  return rotation % 2 === 0 ? SIZE : { width: SIZE.height, height: SIZE.width };
}
