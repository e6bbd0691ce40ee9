import type { Readable, Writable } from 'node:stream';
import { Scope, tailOf } from '../../../../process/scope.ts';
import { messageOf } from '../../../../../core/errors.ts';
import { probeFfmpeg } from '../../../../video/ffmpeg.ts';
import { sizeAt } from '../device/model.ts';
import { CommandFailure, notSimulated, type Call } from '../shell/command.ts';
import { valueAfter } from './options.ts';

const MAX_SECONDS = 180;
const FRAMES_A_SECOND = 10;
const CONTAINERS = new Map([
  ['h264', ['-f', 'h264']],
  ['mp4', ['-f', 'mp4', '-movflags', '+frag_keyframe+empty_moov']],
]);

export async function screenrecord(call: Call): Promise<number> {
  const { file, seconds, width, height, container } = readArguments(call);
  const write = file === '-' ? call.out : call.create(file);
  const ffmpeg = await probeFfmpeg().catch(messageOf);
  if (typeof ffmpeg === 'string') throw new CommandFailure(`ERROR: unable to create video/avc codec: ${ffmpeg}`);

  const fit = `scale=${width}:${height}:force_original_aspect_ratio=decrease:force_divisible_by=2:out_range=tv,pad=${width}:${height}:-1:-1`;
  const args = [
    ['-v', 'error', '-f', 'image2pipe', '-c:v', 'mjpeg', '-framerate', `${FRAMES_A_SECOND}`],
    ['-probesize', '32', '-analyzeduration', '0', '-threads', '1', '-i', 'pipe:0', '-vf', fit, '-pix_fmt', 'yuv420p'],
    ['-c:v', 'libx264', '-preset', 'ultrafast', '-tune', 'zerolatency', '-threads', '1', '-flush_packets', '1'],
    [...container, 'pipe:1'],
  ].flat();
  const scope = new Scope();
  call.scope.defer(async () => void (await scope.close()));
  try {
    const { child, exited } = scope.spawn(ffmpeg.path, args, { stdio: 'pipe' });
    const errors = tailOf(child.stderr, 400);
    const input = (child.stdin as Writable).on('error', () => {});
    film(call, input, seconds, scope);
    for await (const data of child.stdout as Readable) await write(data as Buffer);
    if ((await exited).code !== 0) throw new CommandFailure(`ERROR: the encoder failed: ${errors()}`);
    return 0;
  } finally {
    await scope.close();
  }
}

/** At an even rate, so that the video is as long as the time that it shows. */
function film({ device, signal }: Call, input: Writable, seconds: number, scope: Scope): void {
  const start = performance.now();
  const total = seconds * FRAMES_A_SECOND;
  let picture: Buffer | undefined;
  let written = 0;
  scope.defer(device.screen.watch((jpeg) => (picture = jpeg)));
  const ticker = setInterval(() => {
    const due = ((performance.now() - start) / 1000) * FRAMES_A_SECOND;
    for (; picture && written < Math.min(due, total); written++) input.write(picture);
    if (due < total && !signal.aborted) return;
    clearInterval(ticker);
    input.end();
  }, 500 / FRAMES_A_SECOND);
  scope.defer(() => clearInterval(ticker));
}

function readArguments({ args: written, device }: Call): {
  file: string;
  seconds: number;
  width: number;
  height: number;
  container: string[];
} {
  const args = written.flatMap((arg) => /^(--[^=]+)=(.*)$/.exec(arg)?.slice(1) ?? [arg]);
  const takesValue = (arg = ''): boolean => /^--(size|bit-rate|time-limit|output-format|display-id)$/.test(arg);
  const [file, ...more] = args.filter((arg, index) => !arg.startsWith('--') && !takesValue(args[index - 1]));
  if (file === undefined || more.length > 0) throw new CommandFailure('Must specify output file (see --help).', 2);

  const limit = valueAfter(args, '--time-limit') ?? `${MAX_SECONDS}`;
  const seconds = Number.parseInt(limit) || 0;
  if (seconds < 1 || seconds > MAX_SECONDS) {
    throw new CommandFailure(`Time limit ${seconds}s outside acceptable range [1,${MAX_SECONDS}]`, 2);
  }
  const format = valueAfter(args, '--output-format') ?? 'mp4';
  const container = CONTAINERS.get(format);
  if (!container) throw notSimulated(`screenrecord --output-format=${format}`);

  const screen = sizeAt(device.screen.rotation);
  const size = valueAfter(args, '--size') ?? `${screen.width}x${screen.height}`;
  const [width = 0, height = 0] = /^(\d{1,4})x(\d{1,4})$/.exec(size)?.slice(1).map(Number) ?? [];
  if (width < 2 || height < 2) throw new CommandFailure(`Invalid size '${size}', must be width x height`, 2);
  return { file, seconds, container, width: width - (width % 2), height: height - (height % 2) };
}
