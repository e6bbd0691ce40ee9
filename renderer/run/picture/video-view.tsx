import { useEffect, useMemo, useRef, useState, type ReactNode } from 'react';
import type { EventOf } from '../../../core/events.ts';
import { Store } from '../../data/store.ts';
import { useWorkspace } from '../../data/workspace.ts';
import { Blank } from '../../parts/notice.tsx';
import type { Playhead } from '../playhead.ts';
import { Fit } from './fit.tsx';
import { followPlayhead, type VideoState } from './follow-playhead.ts';

interface Props {
  run: string;
  video: EventOf<'video'>;
  playhead: Playhead;
  /** Holds the picture at this time, wherever the playhead is. */
  at?: number;
  onUnplayable?: () => void;
  /** Drawn over the picture. */
  children: ReactNode;
}

export function VideoView({ run, video, playhead, at, onUnplayable, children }: Props): ReactNode {
  const { source } = useWorkspace();
  const element = useRef<HTMLVideoElement>(null);
  const [state, setState] = useState<VideoState>('showing');
  const clock = useMemo(
    () => (at === undefined ? playhead : new Store({ t: at, playing: false, speed: 1 })),
    [at, playhead],
  );
  useEffect(() => {
    return element.current ? followPlayhead(element.current, clock, video.t, setState) : undefined;
  }, [clock, video]);
  if (state === 'unplayable') {
    return (
      <Blank title="The video cannot be played">
        Its file is damaged or out of reach, or this browser has no H.264 decoder. Before and After do not need it.
      </Blank>
    );
  }
  return (
    <>
      <Fit size={video}>
        <video
          ref={element}
          src={source.videoUrl(run)}
          aria-label="Screen video"
          preload="auto"
          muted
          disablePictureInPicture
          onClick={() => at === undefined && playhead.toggle()}
          onError={onUnplayable}
        />
        {children}
      </Fit>
      {state === 'over' && at === undefined && (
        <p className="picture-note">The video ends before this moment. This is its last picture.</p>
      )}
    </>
  );
}
