import type { Playhead } from '../playhead.ts';

/** A playhead, or something that stands still like a paused one. */
export interface Clock extends Pick<Playhead, 'subscribe'> {
  value: Pick<Playhead['value'], 't' | 'playing' | 'speed'>;
}

/** `over`: the playhead is well past the last picture that can be shown. */
export type VideoState = 'showing' | 'over' | 'unplayable';

/** How far, in seconds, a playing video may stray before it is brought back. */
const DRIFT = 0.15;
const LAST_FRAME = 0.001;
const WELL_PAST = 1;

/** Keeps a video at the playhead. `origin` is the time of its first frame on the run's clock. Returns how to stop. */
export function followPlayhead(
  video: HTMLVideoElement,
  playhead: Clock,
  origin: number,
  report: (state: VideoState) => void,
): () => void {
  let sought: number | undefined;

  const follow = (): void => {
    if (video.readyState < video.HAVE_METADATA || video.error) return;
    const { t, playing, speed } = playhead.value;
    const wanted = (t - origin) / 1000;
    const last = video.duration - LAST_FRAME;
    const time = Math.max(0, Math.min(wanted, last));
    const rolling = playing && wanted >= 0 && wanted < last && !video.ended;
    report(wanted > last + WELL_PAST ? 'over' : 'showing');
    if (video.playbackRate !== speed) video.playbackRate = speed;
    // Playing is refused only when a pause or an error cuts in, and each of those is dealt with here.
    if (rolling && video.paused) video.play().catch(() => undefined);
    if (!rolling && !video.paused) video.pause();
    const off = rolling ? Math.abs(video.currentTime - time) > DRIFT * Math.max(1, speed) : sought !== time;
    if (off && !video.seeking) video.currentTime = sought = time;
    if (rolling) sought = undefined;
  };

  const listening = new AbortController();
  const { signal } = listening;
  for (const name of ['loadedmetadata', 'durationchange', 'seeked']) video.addEventListener(name, follow, { signal });
  // On a busy machine Chromium can leave the old frame up after a seek. Waiting for a frame has it paint the new one.
  video.addEventListener('seeked', () => video.requestVideoFrameCallback(() => undefined), { signal });
  video.addEventListener('error', () => report('unplayable'), { signal });
  signal.addEventListener('abort', playhead.subscribe(follow));
  if (video.error) report('unplayable');
  follow();
  return () => listening.abort();
}
