import type { Box, Point, Size } from '../../../core/ui.ts';
import type { Control, Driver } from '../driver.ts';
import { Refusal, type Guards } from './guards.ts';

/** As shares of a box: its centre, then points towards its sides and corners. */
const SPOTS = [0.5, 0.2, 0.8].flatMap((down) => [0.5, 0.15, 0.85, 0.04, 0.96].map((across) => ({ across, down })));

function pointIn({ x, y, width, height }: Box, across: number, down: number): Point {
  return { x: Math.round(x + width * across), y: Math.round(y + height * down) };
}

export const centreOf = (box: Box): Point => pointIn(box, 0.5, 0.5);

export function isOn({ width, height }: Size, { x, y }: Point): boolean {
  return x >= 0 && y >= 0 && x < width && y < height;
}

/** Where to click a control. */
export async function aimAt(control: Control, screen: Size, driver: Driver, guards: Guards): Promise<Point> {
  const centre = centreOf(control.box);
  if (!guards.has('target-grounding-error')) return centre;
  const cover = await driver.coverAt(centre, control);
  if (cover === undefined) return centre;
  // It may only have moved since the model saw it.
  const now = await driver.refresh(control);
  if (!now) throw new Refusal('That element is no longer on the screen.');
  for (const { across, down } of SPOTS) {
    const point = pointIn(now.box, across, down);
    if (isOn(screen, point) && (await driver.coverAt(point, now)) === undefined) return point;
  }
  throw new Refusal(`That element is covered by ${cover}, so it was not clicked.`);
}

/** The place on the screen of a point in the screenshot that the model was sent. */
export function fromPicture(point: Point, picture: Size, screen: Size, guards: Guards): Point {
  if (!guards.has('target-grounding-error')) return point;
  if (!isOn(picture, point))
    throw new Refusal(`That point is outside the screenshot, which is ${picture.width} by ${picture.height} pixels.`);
  return {
    x: Math.round((point.x * screen.width) / picture.width),
    y: Math.round((point.y * screen.height) / picture.height),
  };
}
