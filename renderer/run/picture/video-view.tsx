import { useEffect, useRef, useState, type ReactNode } from 'react';
import type { EventOf } from '../../../core/events.ts';
import { useWorkspace } from '../../data/workspace.ts';
import { Blank } from '../../parts/notice.tsx';
import type { Playhead } from '../playhead.ts';
import { Fit } from './fit.tsx';
import { followPlayhead, type VideoState } from './follow-playhead.ts';

interface Props {
  run: string;
  video: EventOf<'video'>;
  playhead: Playhead;
  /** Drawn over the picture. */
  children: ReactNode;
}

export function VideoView({ run, video, playhead, children }: Props): ReactNode {
  const { source } = useWorkspace();
  const element = useRef<HTMLVideoElement>(null);
  const [state, setState] = useState<VideoState>('showing');
  useEffect(() => followPlayhead(element.current as HTMLVideoElement, playhead, video.t, setState), [playhead, video]);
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
          onClick={() => playhead.toggle()}
        />
        {children}
      </Fit>
      {state === 'over' && <p className="picture-note">The video ends before this moment. This is its last picture.</p>}
    </>
  );
}
