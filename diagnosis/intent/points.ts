import { isFields, type Fields } from '../../core/json.ts';
import type { Point } from '../../core/ui.ts';
import { valuesOf } from './json.ts';

/** `grid`: 0–1000 each way. `patches`: pixels of the picture once its sides are rounded to a multiple of 28. */
export type Space = 'grid' | 'patches';

/** A point in the model's own coordinates. */
export interface ModelPoint extends Point {
  /** The likeliest space, where the form or the model has one of its own. */
  space?: Space;
}

const POINT_FIELDS = ['coordinate', 'coordinates', 'coords', 'point', 'point_2d', 'position', 'pos', 'location', 'xy'];
const BOX_FIELDS = ['start_box', 'bbox', 'bbox_2d', 'box_2d', 'box', 'bounds'];
const LOOSE_FIELDS = ['element', 'target', 'at'];
const MARKUP = /<\|?\/?(box_start|box_end|point|bbox)\|?>/g;

/** The point that some arguments give; for a box, its middle. */
export function pointIn(args: Fields, model: string): ModelPoint | undefined {
  const point = [args, ...valuesOf(args, [...POINT_FIELDS, ...BOX_FIELDS, ...LOOSE_FIELDS])].map(pointOf).find(Boolean);
  if (!point) return lonePair(args);
  const isBox = valuesOf(args, BOX_FIELDS).length > 0;
  // Gemini writes a box as [top, left, bottom, right].
  if (isBox && /gemini/i.test(model)) return { x: point.y, y: point.x, space: 'grid' };
  const isUiTars = 'start_box' in args || (typeof args.point === 'string' && args.point.includes('<point>'));
  if ((isUiTars || isBox) && /tars-?1[._]5|qwen-?2[._]5/i.test(model)) return { ...point, space: 'patches' };
  const onGrid = isUiTars || (isBox && /qwen3|doubao|seed|glm|tars/i.test(model));
  return onGrid ? { ...point, space: 'grid' } : point;
}

/** Under a name that we do not know, the only pair of numbers. */
function lonePair(args: Fields): Point | undefined {
  const pairs = Object.entries(args).filter(
    ([name, value]) =>
      Array.isArray(value) &&
      value.length === 2 &&
      value.every((each) => typeof each === 'number') &&
      !/delta|size|ids?$|indi|range|values|options|by$/i.test(name),
  );
  return pairs.length === 1 ? pointOf(pairs[0]?.[1]) : undefined;
}

/** From `{x, y}`, `[x, y]`, `[left, top, right, bottom]`, or any of UI-TARS's ways to write those in a string. */
export function pointOf(value: unknown): Point | undefined {
  let parts: unknown[] = [];
  if (isFields(value)) parts = valuesOf(value, ['x', 'y']).flat();
  if (isFields(value) && parts.length === 0) parts = pairIn(value);
  else if (Array.isArray(value)) parts = value.flat();
  else if (typeof value === 'string') parts = numbersIn(value);
  const numbers = parts.map((part) =>
    typeof part === 'number' || (typeof part === 'string' && part) ? Number(part) : NaN,
  );
  const [x = NaN, y = NaN, right = x, bottom = y] = numbers;
  const complete = (numbers.length === 2 || numbers.length === 4) && numbers.every(Number.isFinite);
  return complete ? { x: (x + right) / 2, y: (y + bottom) / 2 } : undefined;
}

/** Two fields whose names differ only in an x and a y: `px` and `py`, `x_pos` and `y_pos`. Distances are no point. */
function pairIn(fields: Fields): unknown[] {
  for (const name of Object.keys(fields)) {
    const twin = name.replace(/^x|x$/, 'y').replace(/X/, 'Y');
    if (twin !== name && twin in fields && !/^d.$|delta|scroll|offset|end|to/i.test(name))
      return [fields[name], fields[twin]];
  }
  return [];
}

function numbersIn(text: string): string[] {
  const bare = text.length > 100 ? '' : text.replace(MARKUP, ' ');
  // With neither brackets nor a comma, two numbers may be an element's name.
  const isPoint = /^[\d\s.,()[\]-]+$/.test(bare) && (bare !== text || /[,([]/.test(bare));
  return isPoint ? (bare.match(/(?<!\d)-?\d+(\.\d+)?/g) ?? []) : [];
}

/** Only between `<point>` or `<bbox>` tags does a space part the numbers. */
export function lacksComma(args: Fields): boolean {
  return valuesOf(args, [...POINT_FIELDS, ...BOX_FIELDS, 'end_box']).some(
    (value) => typeof value === 'string' && /^(<\|box_start\|>)?[([] ?[\d.]+ +[\d.]+/.test(value),
  );
}
