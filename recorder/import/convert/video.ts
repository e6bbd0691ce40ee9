import { Readable, type Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { messageOf } from '../../../core/errors.ts';
import type { Size } from '../../../core/ui.ts';
import { tailOf, type Scope } from '../../process/scope.ts';
import { probedFfmpeg } from '../../video/ffmpeg.ts';
import { evenSize, fitFilter, ivfFrame, ivfHeader, IVF_INPUT } from '../../video/ivf.ts';

/** Read only when its turn comes, so that a long run's pictures are never all in memory. */
export interface Frame extends Size {
  t: number;
  mime: string;
  read(): Promise<Buffer | undefined> | Buffer | undefined;
}

export interface MadeVideo extends Size {
  /** The time of its first frame. */
  t: number;
}

const CODECS: Record<string, string | undefined> = { 'image/jpeg': 'MJPG', 'image/png': 'MPNG' };
const LONGEST_SIDE = 1920;
/** A frame that another follows this soon is not seen. */
const FRAME_GAP_MS = 30;

/** Shows each picture from its own time until the next, and the last until `end`. Throws the reason where it cannot. */
export async function videoOfFrames(
  all: Frame[],
  end: number,
  file: string,
  scope: Scope,
  signal: AbortSignal,
): Promise<MadeVideo> {
  const mime = commonest(all, (frame) => frame.mime)?.mime ?? '';
  const codec = CODECS[mime];
  const ordered = all.filter((frame) => frame.mime === mime).sort((a, b) => a.t - b.t);
  let kept = -Infinity;
  const frames = ordered.filter(({ t }, at) => {
    const seen = (ordered[at + 1]?.t ?? Infinity) - t >= FRAME_GAP_MS || t - kept >= FRAME_GAP_MS * 2;
    if (seen) kept = t;
    return seen;
  });
  const [first, last, usual] = [frames[0], frames.at(-1), commonest(frames, (each) => `${each.width} ${each.height}`)];
  if (!codec || !first || !last || !usual) throw new Error('its pictures are neither PNG nor JPEG');
  const scale = Math.min(1, LONGEST_SIDE / Math.max(usual.width, usual.height));
  const size = evenSize({ width: Math.round(usual.width * scale), height: Math.round(usual.height * scale) });

  async function* stream(start: number, shown: Frame[]): AsyncGenerator<Buffer> {
    yield ivfHeader(size, codec);
    let latest = -1;
    for (const frame of shown) {
      const data = await frame.read();
      latest = Math.max(latest + 1, Math.floor(frame.t - start));
      if (data) yield ivfFrame(data, latest);
    }
  }
  // A fragment's last frame has no length of its own, so the last picture is given twice more.
  const closing = [0, FRAME_GAP_MS].map((more) => ({ ...last, t: Math.max(end, last.t + FRAME_GAP_MS) + more }));
  const input = Readable.from(stream(first.t, [...frames, ...closing]), { highWaterMark: 1 });
  await encode([...IVF_INPUT, '-vf', fitFilter(size)], file, scope, signal, input);
  return { t: first.t, ...size };
}

async function encode(args: string[], file: string, scope: Scope, signal: AbortSignal, input: Readable): Promise<void> {
  const ffmpeg = await probedFfmpeg().catch((error: unknown) => {
    throw new Error(`${messageOf(error)}. \`faillab doctor\` says how to get one`);
  });
  const { child, exited } = scope.spawn(ffmpeg.path, ['-v', 'error', ...args, ...ffmpeg.output, '-y', `file:${file}`], {
    stdio: ['pipe', 'ignore', 'pipe'],
    signal,
  });
  const errors = tailOf(child.stderr, 200);
  const fed = pipeline(input, child.stdin as Writable).then(() => undefined, messageOf);
  const [problem, exit] = await Promise.all([fed, exited]);
  if (exit.code !== 0 || problem) throw new Error(exit.code === 0 ? `${problem}` : `ffmpeg failed: ${errors()}`);
}

function commonest<T>(items: T[], keyOf: (item: T) => string): T | undefined {
  const counts = new Map<string, number>();
  for (const item of items) counts.set(keyOf(item), (counts.get(keyOf(item)) ?? 0) + 1);
  const most = Math.max(...counts.values());
  return items.find((item) => counts.get(keyOf(item)) === most);
}
