import type { Scope } from '../process/scope.ts';
import type { Mirror } from '../surfaces/surface.ts';
import { jpegOutput, probedFfmpeg } from './ffmpeg.ts';
import { readJpegs } from './jpeg-stream.ts';
import { grabberArguments, type Grab } from './screen-video.ts';

/** Reads a whole screen with an ffmpeg of its own, which runs only while someone watches. */
export function screenMirror(grab: Grab, scope: Scope): Mirror {
  return (onFrame) => {
    let watched = true;
    const grabber = probedFfmpeg().then(({ path }) => {
      const args = [
        '-v',
        'quiet',
        ...grabberArguments(grab),
        ...jpegOutput(grab.size),
        '-flush_packets',
        '1',
        'pipe:1',
      ];
      const owned = scope.spawn(path, args, {
        env: { ...process.env, ...grab.env },
        stdio: ['ignore', 'pipe', 'ignore'],
      });
      readJpegs(owned.child.stdout, (jpeg) => watched && onFrame(jpeg));
      return owned;
    });
    return () => {
      watched = false;
      grabber.then((owned) => owned.end()).catch(() => {});
    };
  };
}
