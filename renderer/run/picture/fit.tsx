import { useLayoutEffect, useRef, useState, type CSSProperties, type ReactNode } from 'react';
import type { Size } from '../../../core/ui.ts';

const MAX_SCALE = 2;

/** The largest box of a screen's shape that the space allows, centred. `--scale` is its size over the screen's. */
export function Fit({ size, children }: { size: Size; children: ReactNode }): ReactNode {
  const outer = useRef<HTMLDivElement>(null);
  const [space, setSpace] = useState<Size>({ width: 0, height: 0 });
  useLayoutEffect(() => {
    const element = outer.current as HTMLElement;
    const measure = (): void => setSpace({ width: element.clientWidth, height: element.clientHeight });
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    measure();
    return () => observer.disconnect();
  }, []);
  const scale = Math.min(MAX_SCALE, space.width / size.width, space.height / size.height) || 0;
  const style = { width: size.width * scale, height: size.height * scale, '--scale': scale } as CSSProperties;
  return (
    <div className="fit" ref={outer}>
      <div style={style}>{children}</div>
    </div>
  );
}
