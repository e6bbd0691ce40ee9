import type { MouseEvent, ReactNode } from 'react';
import type { Action } from '../../../core/actions.ts';
import { layOutMarks, placed, spotOf, type Canvas } from '../../../core/marks.ts';
import type { IntentReading } from '../../../core/step-reading.ts';
import { useField } from '../../data/store.ts';
import { useView } from '../../data/workspace.ts';
import type { Lens } from '../run-props.ts';

/** What the model meant, dashed, and where its action really landed, solid. */
export function Marks({ action, intent, ...canvas }: Canvas & { action?: Action; intent?: IntentReading }): ReactNode {
  const [shown] = useView('marks');
  if (!shown) return null;
  const viewBox = `0 0 ${canvas.viewport.width} ${canvas.viewport.height}`;
  const { radius, meant, hit } = layOutMarks(action, intent, canvas);
  const ring = action?.point && (
    <>
      <circle cx={action.point.x} cy={action.point.y} r={radius} />
      <circle cx={action.point.x} cy={action.point.y} r={radius / 8} />
      {action.to && <line x1={action.point.x} y1={action.point.y} x2={action.to.x} y2={action.to.y} />}
    </>
  );
  const aim = (
    <>
      {meant?.box && <rect {...meant.box} />}
      {meant?.cross && <path d={meant.cross} />}
    </>
  );
  return (
    <>
      {meant && (
        <svg className="mark mark-meant" role="img" aria-label={`Meant: ${meant.name}`} viewBox={viewBox}>
          <g className="mark-halo">{aim}</g>
          {aim}
        </svg>
      )}
      {hit && (
        <svg className="mark mark-hit" role="img" aria-label={`Hit: ${hit.name}`} viewBox={viewBox}>
          {hit.box && <rect {...hit.box} />}
          <g className="mark-halo">{ring}</g>
          {ring}
        </svg>
      )}
      {meant?.label && (
        <span className="mark-name mark-meant clip" aria-hidden style={meant.label.place}>
          {meant.label.text}
        </span>
      )}
      {hit?.label && (
        <span className="mark-name mark-hit clip" aria-hidden style={hit.label.place}>
          {hit.label.text}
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
