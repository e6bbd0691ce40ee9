import type { Point, Size } from '../../core/ui.ts';
import type { Shown } from './align.ts';

const GRID: Size = { width: 1000, height: 1000 };
const FRACTIONS: Size = { width: 1, height: 1 };

/** Where on the screen a model's point may lie: first by the space that it was given, then by other usual ones. */
export function readingsOf(point: Point, shown: Shown | undefined, viewport: Size): Point[] {
  const declared = declaredSpace(shown);
  const image = shown?.image;
  // A picture of another shape is a crop or a whole page, and says nothing of the scale.
  const whole = image && Math.abs(image.width / image.height - viewport.width / viewport.height) < 0.05;
  const given = point.x <= 1 && point.y <= 1 ? FRACTIONS : whole ? image : viewport;
  return (declared ? [declared] : [given, viewport, GRID]).map(({ width, height }) => ({
    x: (point.x * viewport.width) / width,
    y: (point.y * viewport.height) / height,
  }));
}

/** Anthropic's and OpenAI's computer tools may state the display's size; Gemini's always works on a grid. */
function declaredSpace(shown: Shown | undefined): Size | undefined {
  for (const { name, builtin } of shown?.tools ?? []) {
    if (!builtin) continue;
    const width = builtin.display_width_px ?? builtin.display_width;
    const height = builtin.display_height_px ?? builtin.display_height;
    if (typeof width === 'number' && typeof height === 'number' && width * height > 0) return { width, height };
    if (/^computer_?use$/i.test(name) || 'computerUse' in builtin || 'computer_use' in builtin) return GRID;
  }
  return undefined;
}
