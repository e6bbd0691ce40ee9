import { memo, type ReactNode } from 'react';
import { flatten, hasState, uiNodeSchema, type Size, type UiNode } from '../../../core/ui.ts';
import { useJsonBlob } from '../../data/use-blob.ts';
import { Blank } from '../../parts/notice.tsx';
import { Fit } from './fit.tsx';

/** A UI tree's boxes, where they were on the screen. `children` are drawn over them. */
export function Wireframe({
  blob,
  viewport,
  children,
}: {
  blob: string;
  viewport: Size;
  children: ReactNode;
}): ReactNode {
  const { value: root, error } = useJsonBlob(blob, uiNodeSchema);
  if (error) return <Blank title="This UI tree cannot be shown">{error}</Blank>;
  return (
    <Fit size={viewport}>
      <svg className="wireframe" viewBox={`0 0 ${viewport.width} ${viewport.height}`} aria-hidden>
        {root && <Boxes root={root} largest={Math.max(viewport.width, viewport.height) / 60} />}
      </svg>
      {children}
    </Fit>
  );
}

const Boxes = memo(function Boxes({ root, largest }: { root: UiNode; largest: number }): ReactNode {
  return flatten(root).map((node, index) => {
    const { box, role, name, value, children } = node;
    if (hasState(node, 'offscreen')) return null;
    const size = Math.min(box.height * 0.75, largest);
    return (
      <g key={index}>
        {role !== 'text' && <rect className={hasState(node, 'interactive') ? 'interactive' : undefined} {...box} />}
        {!children?.length && (
          <text x={box.x + size / 4} y={box.y + box.height / 2} fontSize={size}>
            {(value || name).slice(0, Math.ceil(box.width / (size * 0.5)))}
          </text>
        )}
      </g>
    );
  });
});
