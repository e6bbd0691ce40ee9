import type { Layout } from './layout.ts';
import type { Scene } from './storyboard.ts';

export interface Footage {
  file: string;
  /** The time of its first frame on the run's clock. */
  origin: number;
}

const FPS = 25;
const BACKGROUND = '0x16181d';
/** H.264 in yuv420p with its index first is what GitHub and every browser play. The rate keeps a clip under 8 MB. */
const OUTPUT = [
  ['-c:v', 'libx264', '-preset', 'veryfast', '-crf', '22', '-maxrate', '3M', '-bufsize', '3M', '-g', String(FPS * 2)],
  [
    '-pix_fmt',
    'yuv420p',
    '-colorspace',
    'smpte170m',
    '-movflags',
    '+faststart',
    '-an',
    '-map_metadata',
    '-1',
    '-f',
    'mp4',
  ],
].flat();

/** ffmpeg's arguments for a clip of these scenes, each under its own overlay. */
export function cutArguments(
  scenes: Scene[],
  overlays: string[],
  { frame, picture }: Layout,
  footage: Footage | undefined,
  file: string,
): string[] {
  const inputs = overlays.flatMap((overlay) => ['-f', 'image2', '-pattern_type', 'none', '-i', `file:${overlay}`]);
  const chains = scenes.map(({ from, to, ms }, at) => {
    const covered = `trim=end_frame=${Math.round((ms * FPS) / 1000)}[under${at}];[under${at}][${at}]overlay,setsar=1[scene${at}]`;
    if (!footage) return `color=${BACKGROUND}:size=${frame.width}x${frame.height}:rate=${FPS},${covered}`;
    const [first = 0, last = 0] = [from, to].map((t) => Math.max(0, Math.floor(((t - footage.origin) * FPS) / 1000)));
    // The recording has a frame only where the screen changed, so what is on show may come from long before.
    inputs.push('-threads', '1', '-noaccurate_seek', '-ss', String(first / FPS), '-i', `file:${footage.file}`);
    const held = 'tpad=stop=-1:stop_mode=clone';
    return [
      `[${scenes.length + at}:v]fps=${FPS}:round=up:eof_action=pass`,
      `${held},trim=start_pts=${first}:end_pts=${last + 1},setpts=PTS-STARTPTS`,
      `scale=${picture.width}:${picture.height},pad=${frame.width}:${frame.height}:${picture.x}:${picture.y}:${BACKGROUND}`,
      `fps=${FPS}:eof_action=pass,${held},${covered}`,
    ].join(',');
  });
  const joined = `${scenes.map((_, at) => `[scene${at}]`).join('')}concat=n=${scenes.length},fps=${FPS}`;
  return ['-copyts', ...inputs, '-filter_complex', [...chains, joined].join(';'), ...OUTPUT, `file:${file}`];
}
