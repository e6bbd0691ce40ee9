import type { CSSProperties, MouseEvent, ReactNode } from 'react';
import type { Action } from '../../../core/actions.ts';
import type { IntentReading, StepReading } from '../../../core/step-reading.ts';
import { describeElement, type Box, type Point, type Size } from '../../../core/ui.ts';
import { useField } from '../../data/store.ts';
import { useView } from '../../data/workspace.ts';
import type { Lens } from '../run-props.ts';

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

/** What the model meant, dashed, and where its action really landed, solid. */
export function Marks({ action, intent, ...canvas }: Canvas & { action?: Action; intent?: IntentReading }): ReactNode {
  const [shown] = useView('marks');
  if (!shown) return null;
  const { viewport } = canvas;
  const radius = Math.max(viewport.width, viewport.height) / 110;
  const viewBox = `0 0 ${viewport.width} ${viewport.height}`;
  const hit = action && spotOf(action.target?.box, action.point, viewport);
  const hitName = action?.target ? describeElement(action.target) : 'no element';
  const meant = intent && spotOf(intent.target?.box, intent.point, viewport);
  const meantName = intent?.target ? describeElement(intent.target) : intent?.description;
  const agree = intent?.target
    ? meantName === hitName && near(intent.target.box, action?.target?.box, radius)
    : near(intent?.point, action?.point, radius);
  const [meantPlace, hitPlace] = agree ? [meant, hit] : apart(meant, hit, viewport);
  const ring = action?.point && (
    <>
      <circle cx={action.point.x} cy={action.point.y} r={radius} />
      <circle cx={action.point.x} cy={action.point.y} r={radius / 8} />
      {action.to && <line x1={action.point.x} y1={action.point.y} x2={action.to.x} y2={action.to.y} />}
    </>
  );
  const cross =
    intent?.point && `M${intent.point.x - radius} ${intent.point.y}h${radius * 2}m-${radius} -${radius}v${radius * 2}`;
  const aim = (
    <>
      {intent?.target && <rect {...(agree ? grown(intent.target.box, radius / 2) : intent.target.box)} />}
      {cross && <path d={cross} />}
    </>
  );
  return (
    <>
      {meant && (
        <svg className="mark mark-meant" role="img" aria-label={`Meant: ${meantName}`} viewBox={viewBox}>
          <g className="mark-halo">{aim}</g>
          {aim}
        </svg>
      )}
      {hit && (
        <svg className="mark mark-hit" role="img" aria-label={`Hit: ${hitName}`} viewBox={viewBox}>
          {action.target && <rect {...action.target.box} />}
          <g className="mark-halo">{ring}</g>
          {ring}
        </svg>
      )}
      {meantPlace && !agree && (
        <span className="mark-name mark-meant clip" aria-hidden style={placed(meantPlace, canvas)}>
          meant: {meantName}
        </span>
      )}
      {action && hitPlace && (
        <span className="mark-name mark-hit clip" aria-hidden style={placed(hitPlace, canvas)}>
          {action.type} → {hitName}
          {agree && ', as meant'}
        </span>
      )}
    </>
  );
}

/** The inspector's node. While the inspector is open, a press on the picture picks the node under it. */
export function Inspected({ lens, ...canvas }: Canvas & { lens: Lens }): ReactNode {
  const { viewport } = canvas;
  const pointed = useField(lens, 'pointed');
  const pickAt = useField(lens, 'pickAt');
  if (!pickAt) return null;
  const spot = pointed && spotOf(pointed.box, undefined, viewport);
  const pick = ({ currentTarget, clientX, clientY }: MouseEvent<SVGSVGElement>): void =>
    pickAt(new DOMPoint(clientX, clientY).matrixTransform(currentTarget.getScreenCTM()?.inverse()));
  return (
    <>
      <svg
        className="mark mark-picked"
        role="img"
        aria-label={pointed ? `Picked: ${pointed.label}` : 'Press to pick a node'}
        viewBox={`0 0 ${viewport.width} ${viewport.height}`}
        onClick={pick}
      >
        {pointed && <rect {...pointed.box} />}
      </svg>
      {spot && (
        <span className="mark-name mark-picked clip" aria-hidden style={placed(spot, canvas)}>
          {pointed.label} · {Math.round(pointed.box.width)} × {Math.round(pointed.box.height)}
        </span>
      )}
    </>
  );
}

function near(a: Point | undefined, b: Point | undefined, within: number): boolean {
  return a !== undefined && b !== undefined && Math.hypot(a.x - b.x, a.y - b.y) <= within;
}

function grown({ x, y, width, height }: Box, by: number): Box {
  return { x: x - by, y: y - by, width: width + by * 2, height: height + by * 2 };
}

/** Clear of a small box, or else of the point, and on the side with more room. */
function spotOf(box: Box | undefined, point: Point | undefined, viewport: Size): Spot | undefined {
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
function placed(spot: Spot, { viewport, frame = viewport }: Canvas): CSSProperties {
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
