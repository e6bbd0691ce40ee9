// Where the intended target and the real hit are drawn, in the app and in a clip.
import type { Action } from './actions.ts';
import type { IntentReading, StepReading } from './step-reading.ts';
import { describeElement, type Box, type Point, type Size } from './ui.ts';

export interface Canvas {
  /** The screen that the coordinates are on. */
  viewport: Size;
  /** The picture that they are drawn over, in which that screen is scaled to fit and centred. */
  frame?: Size;
}

/** Where a name goes: above or below these heights, at this distance from the left. */
interface Spot {
  x: number;
  top: number;
  bottom: number;
  above: boolean;
  /** It goes one line further out, past another name. */
  stacked?: boolean;
}

/** The intent that an action carried out; with no action, the first that names a place. */
export function intentOf(reading: StepReading | undefined, action: Action | undefined): IntentReading | undefined {
  const aimed = reading?.intents.filter(({ target, point }) => target ?? point);
  return action ? aimed?.find(({ inputs }) => inputs.some((id) => action.inputs.includes(id))) : aimed?.[0];
}

/** As CSS properties. */
export type Placement = Record<'left' | 'top' | 'transform', string>;

interface Mark {
  name: string;
  box?: Box;
  /** None for an intent that was hit: one name does for both. */
  label?: { text: string; place: Placement };
}

export interface MarkLayout {
  /** Of the ring round a pressed point. */
  radius: number;
  /** `cross` is an SVG path. */
  meant?: Mark & { cross?: string };
  hit?: Mark;
  agree: boolean;
}

export function layOutMarks(action: Action | undefined, intent: IntentReading | undefined, canvas: Canvas): MarkLayout {
  const { viewport } = canvas;
  const radius = Math.max(viewport.width, viewport.height) / 110;
  const hit = action && spotOf(action.target?.box, action.point, viewport);
  const hitName = action?.target ? describeElement(action.target) : 'no element';
  const meant = intent && spotOf(intent.target?.box, intent.point, viewport);
  const meantName = intent?.target ? describeElement(intent.target) : (intent?.description ?? '');
  const agree = intent?.target
    ? meantName === hitName && near(intent.target.box, action?.target?.box, radius)
    : near(intent?.point, action?.point, radius);
  const [meantSpot, hitSpot] = agree ? [meant, hit] : apart(meant, hit, viewport);
  const { target, point } = intent ?? {};
  return {
    radius,
    agree,
    meant: meantSpot && {
      name: meantName,
      box: target && (agree ? grown(target.box, radius / 2) : target.box),
      cross: point && `M${point.x - radius} ${point.y}h${radius * 2}m-${radius} -${radius}v${radius * 2}`,
      label: agree ? undefined : { text: `meant: ${meantName}`, place: placed(meantSpot, canvas) },
    },
    hit: hitSpot && {
      name: hitName,
      box: action?.target?.box,
      label: { text: `${action?.type} → ${hitName}${agree ? ', as meant' : ''}`, place: placed(hitSpot, canvas) },
    },
  };
}

function near(a: Point | undefined, b: Point | undefined, within: number): boolean {
  return a !== undefined && b !== undefined && Math.hypot(a.x - b.x, a.y - b.y) <= within;
}

function grown({ x, y, width, height }: Box, by: number): Box {
  return { x: x - by, y: y - by, width: width + by * 2, height: height + by * 2 };
}

/** Clear of a small box, or else of the point, and on the side with more room. */
export function spotOf(box: Box | undefined, point: Point | undefined, viewport: Size): Spot | undefined {
  const anchor = point ?? (box && { x: box.x + box.width / 2, y: box.y });
  if (!anchor) return undefined;
  const gap = viewport.height / 40;
  const small = box && box.height < viewport.height / 4;
  const [top, bottom] = small ? [box.y, box.y + box.height] : [anchor.y - gap, anchor.y + gap];
  return { x: anchor.x, top, bottom, above: anchor.y > viewport.height / 2 };
}

function edgeOf({ top, bottom, above }: Spot): number {
  return above ? top : bottom;
}

/** Names that could cover each other, or each other's box, are stacked clear of both boxes. */
function apart(a: Spot | undefined, b: Spot | undefined, viewport: Size): [Spot | undefined, Spot | undefined] {
  if (!a || !b || Math.abs(edgeOf(a) - edgeOf(b)) > viewport.height / 6) return [a, b];
  const both = { top: Math.min(a.top, b.top), bottom: Math.max(a.bottom, b.bottom), above: b.above };
  return [
    { ...a, ...both, stacked: true },
    { ...b, ...both },
  ];
}

/** A name for what lies off the screen stays on it, at the nearest edge. */
export function placed(spot: Spot, { viewport, frame = viewport }: Canvas): Placement {
  const scale = Math.min(frame.width / viewport.width, frame.height / viewport.height);
  const share = (value: number, side: keyof Size): number =>
    Math.min(1, Math.max(0, 0.5 + ((value - viewport[side] / 2) * scale) / frame[side])) * 100;
  const x = share(spot.x, 'width');
  const stack = spot.stacked ? 22 : 0;
  const [offset, least, spare] = spot.above ? [-25 - stack, 0, 20 + stack] : [5 + stack, stack, 20];
  return {
    left: `${x}%`,
    top: `clamp(${least}px, ${share(edgeOf(spot), 'height')}% + ${offset}px, 100% - ${spare}px)`,
    transform: `translateX(-${x}%)`,
  };
}
