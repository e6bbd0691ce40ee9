import { memo, useEffect, useRef, type ReactNode } from 'react';
import type { Size } from '../../../core/ui.ts';
import type { Frames } from './frames.ts';
import type { Scale } from './lanes.tsx';

const STRIP_PX = 40;
const NARROWEST_TILE_PX = 40;

/** Each tile is the screen at the time under its middle. */
export const Filmstrip = memo(function Filmstrip(props: Scale & { frames: Frames; video: Size }): ReactNode {
  const { frames, video, from, to, width } = props;
  const count = Math.floor(width / Math.max(NARROWEST_TILE_PX, (STRIP_PX * video.width) / video.height + 2));
  return (
    <div className="filmstrip">
      {Array.from({ length: count }, (_, index) => (
        <Frame
          key={index}
          frames={frames}
          t={from + ((index + 0.5) / count) * (to - from)}
          video={video}
          height={STRIP_PX}
        />
      ))}
    </div>
  );
});

interface FrameProps {
  frames: Frames;
  t: number;
  video: Size;
  height: number;
  urgent?: boolean;
}

/** It keeps its last picture until the next is ready. */
export function Frame({ frames, t, video, height, urgent }: FrameProps): ReactNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  useEffect(() => frames.draw(t, canvas.current as HTMLCanvasElement, urgent), [frames, t, urgent]);
  const pixels = Math.round(height * devicePixelRatio);
  return (
    <canvas ref={canvas} width={Math.round((pixels * video.width) / video.height)} height={pixels} style={{ height }} />
  );
}
