import { useRef, type KeyboardEvent, type PointerEvent, type ReactNode } from 'react';

interface Props {
  label: string;
  /** The edge of its parent that it lies on, and moves. */
  edge: 'top' | 'right';
  size: number;
  least: number;
  onResize: (size: number) => void;
}

const KEY_PX = 24;
const MOST_OF_WINDOW = { top: 0.7, right: 0.6 };

export function Divider({ label, edge, size, least, onResize }: Props): ReactNode {
  const parent = useRef<DOMRect>(undefined);
  const most = Math.round((edge === 'top' ? innerHeight : innerWidth) * MOST_OF_WINDOW[edge]);
  const resize = (to: number): void => onResize(Math.round(Math.min(Math.max(to, least), most)));
  const grab = ({ currentTarget, pointerId }: PointerEvent): void => {
    parent.current = currentTarget.parentElement?.getBoundingClientRect();
    currentTarget.setPointerCapture(pointerId);
  };
  const drag = ({ currentTarget, pointerId, clientX, clientY }: PointerEvent): void => {
    if (!parent.current || !currentTarget.hasPointerCapture(pointerId)) return;
    resize(edge === 'top' ? parent.current.bottom - clientY : clientX - parent.current.left);
  };
  const press = (event: KeyboardEvent): void => {
    const [grow, shrink] = edge === 'top' ? ['ArrowUp', 'ArrowDown'] : ['ArrowRight', 'ArrowLeft'];
    if (event.key !== grow && event.key !== shrink) return;
    event.preventDefault();
    resize(size + (event.key === grow ? KEY_PX : -KEY_PX));
  };
  return (
    <div
      className="divider"
      data-edge={edge}
      role="separator"
      aria-label={label}
      aria-orientation={edge === 'top' ? 'horizontal' : 'vertical'}
      aria-valuenow={size}
      aria-valuemin={least}
      aria-valuemax={most}
      tabIndex={0}
      onMouseDown={(event) => event.preventDefault()}
      onPointerDown={grab}
      onPointerMove={drag}
      onKeyDown={press}
    />
  );
}
