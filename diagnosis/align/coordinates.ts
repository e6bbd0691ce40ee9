import { isFields } from '../../core/json.ts';
import type { ToolDefinition } from '../../core/model.ts';
import type { Point, Size } from '../../core/ui.ts';
import type { ModelPoint } from '../intent/points.ts';
import type { Shown } from './align.ts';

const GRID: Size = { width: 1000, height: 1000 };
const FRACTIONS: Size = { width: 1, height: 1 };
const PATCH_PX = 28;

/** Where on the screen a model's point may lie: first by the space that it was given, then by other usual ones. */
export function readingsOf(point: ModelPoint, shown: Shown | undefined, viewport: Size): Point[] {
  return spacesOf(point, shown, viewport).map(({ width, height }) => ({
    x: (point.x * viewport.width) / width,
    y: (point.y * viewport.height) / height,
  }));
}

function spacesOf({ x, y, space }: ModelPoint, shown: Shown | undefined, viewport: Size): Size[] {
  const tools = shown?.tools ?? [];
  const declared = tools.map(declaredSpace).find(Boolean);
  if (declared) return [declared];
  const image = shown?.image;
  // A picture of another shape is a crop or a whole page, and says nothing of the scale.
  const whole = image && Math.abs(image.width / image.height - viewport.width / viewport.height) < 0.05;
  const picture = whole ? image : viewport;
  const usual = [picture, viewport, GRID];
  if (x <= 1 && y <= 1) return [FRACTIONS, viewport, GRID];
  if (space === undefined) {
    const described = tools.map(describedSpace).find(Boolean);
    return described ? [described, ...usual] : usual;
  }
  const patches = { width: inPatches(picture.width), height: inPatches(picture.height) };
  return space === 'grid' && x <= GRID.width && y <= GRID.height ? [GRID, ...usual, patches] : [patches, ...usual];
}

function inPatches(side: number): number {
  return Math.max(1, Math.round(side / PATCH_PX)) * PATCH_PX;
}

/** Anthropic's and OpenAI's computer tools may state the display's size; Gemini's always works on a grid. */
function declaredSpace({ name, builtin }: ToolDefinition): Size | undefined {
  if (!builtin) return undefined;
  const width = builtin.display_width_px ?? builtin.display_width;
  const height = builtin.display_height_px ?? builtin.display_height;
  if (typeof width === 'number' && typeof height === 'number' && width * height > 0) return { width, height };
  return /^computer_?use$/i.test(name) || 'computerUse' in builtin || 'computer_use' in builtin ? GRID : undefined;
}

/** What a tool that takes a point says of it in words. */
function describedSpace({ description = '', parameters }: ToolDefinition): Size | undefined {
  const properties = isFields(parameters) && isFields(parameters.properties) ? parameters.properties : {};
  const point = [properties.x, properties.coordinate, properties.point].find(isFields);
  if (!point) return undefined;
  const words = `${typeof point.description === 'string' ? point.description : ''} ${description.slice(0, 2000)}`;
  const [, width, height] = /\bresolution (?:is|of) (\d{3,4}) ?[x×] ?(\d{3,4})\b/.exec(words) ?? [];
  if (width && height) return { width: Number(width), height: Number(height) };
  return /\b0 ?(-|–|to|,|\.\.) ?(1000|999)\b/.test(words) ? GRID : undefined;
}
