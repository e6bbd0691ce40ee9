import type { Playhead } from '../playhead.ts';

/** `over`: the playhead is well past the last picture that can be shown. */
export type VideoState = 'showing' | 'over' | 'unplayable';

/** How far, in seconds, a playing video may stray before it is brought back. */
const DRIFT = 0.15;
const LAST_FRAME = 0.001;
const BACK_OFF = 0.25;
const WELL_PAST = 1;

/** Keeps a video at the playhead. `origin` is the time of its first frame on the run's clock. Returns how to stop. */
export function followPlayhead(
  video: HTMLVideoElement,
  playhead: Playhead,
  origin: number,
  report: (state: VideoState) => void,
): () => void {
  /** The part of a file that was cut short which is not known to fail. */
  let sound = Infinity;
  let sought: number | undefined;

  const follow = (): void => {
    if (video.readyState < video.HAVE_METADATA || video.error) return;
    const { t, playing, speed } = playhead.value;
    const wanted = (t - origin) / 1000;
    const last = Math.min(sound, video.duration - LAST_FRAME);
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

  // A recording that was killed may end in half a fragment, which stops the decoder for good.
  const recover = (): void => {
    const failedAt = Math.min(sound, sought ?? video.currentTime);
    if (failedAt <= 0) return report('unplayable');
    sound = Math.max(0, failedAt - (sound === Infinity ? BACK_OFF : Math.max(BACK_OFF, video.duration - sound)));
    sought = undefined;
    video.load();
  };

  const listening = new AbortController();
  const { signal } = listening;
  for (const name of ['loadedmetadata', 'durationchange', 'seeked']) video.addEventListener(name, follow, { signal });
  video.addEventListener('error', recover, { signal });
  signal.addEventListener('abort', playhead.subscribe(follow));
  follow();
  return () => listening.abort();
}
