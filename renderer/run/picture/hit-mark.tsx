import type { CSSProperties, ReactNode } from 'react';
import type { Action } from '../../../core/actions.ts';
import { describeElement, type Point, type Size } from '../../../core/ui.ts';

interface Props {
  action: Action;
  /** The screen that the action's coordinates are on. */
  viewport: Size;
  /** The picture that it is drawn over, in which that screen is scaled to fit and centred. */
  frame?: Size;
}

/** Where an action really landed: its point, and the box and name of the element that got it. */
export function HitMark({ action, viewport, frame = viewport }: Props): ReactNode {
  const { point, to, target } = action;
  const anchor = point ?? (target && { x: target.box.x + target.box.width / 2, y: target.box.y });
  if (!anchor) return null;
  const name = target ? describeElement(target) : 'no element';
  const radius = Math.max(viewport.width, viewport.height) / 110;
  const pointer = point && (
    <>
      <circle cx={point.x} cy={point.y} r={radius} />
      <circle cx={point.x} cy={point.y} r={radius / 8} />
      {to && <line x1={point.x} y1={point.y} x2={to.x} y2={to.y} />}
    </>
  );
  return (
    <>
      <svg className="hit" role="img" aria-label={`Hit: ${name}`} viewBox={`0 0 ${viewport.width} ${viewport.height}`}>
        {target && <rect {...target.box} />}
        <g className="hit-halo">{pointer}</g>
        {pointer}
      </svg>
      <span className="hit-name clip" aria-hidden style={beside(anchor, action, viewport, frame)}>
        {action.type} → {name}
      </span>
    </>
  );
}

/** Clear of a small target, or else of the point, and on the side with more room. */
function beside(anchor: Point, { target }: Action, viewport: Size, frame: Size): CSSProperties {
  const scale = Math.min(frame.width / viewport.width, frame.height / viewport.height);
  const share = (value: number, side: keyof Size): number =>
    Math.min(1, Math.max(0, 0.5 + ((value - viewport[side] / 2) * scale) / frame[side])) * 100;
  const gap = viewport.height / 40;
  const small = target && target.box.height < viewport.height / 4;
  const [top, bottom] = small ? [target.box.y, target.box.y + target.box.height] : [anchor.y - gap, anchor.y + gap];
  const x = share(anchor.x, 'width');
  const above = anchor.y > viewport.height / 2;
  return {
    left: `${x}%`,
    top: `${share(above ? top : bottom, 'height')}%`,
    width: 'max-content',
    transform: `translate(-${x}%, ${above ? 'calc(-100% - 5px)' : '5px'})`,
  };
}
