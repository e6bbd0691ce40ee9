import fs from 'node:fs';
import path from 'node:path';
import type { EventOf } from '../../../core/events.ts';
import type { Box, Size } from '../../../core/ui.ts';
import { probedFfmpeg } from '../../../recorder/video/ffmpeg.ts';
import { pictureSize } from '../../secrets/payloads.ts';
import { runFfmpeg } from '../run-ffmpeg.ts';
import { hull, type Region } from './regions.ts';

const COLOUR = '0x303030';
/** Letters reach a little out of their box, and an encoder smears them further. */
const MARGIN = 3;
/** Each is a filter, and a command line is only so long. */
const MOST_BOXES = 250;
const SAME_SHAPE = 0.02;
const CODECS: Record<string, string[]> = {
  png: ['png'],
  jpg: ['mjpeg', '-q:v', '3'],
  webp: ['libwebp'],
  gif: ['gif'],
};

interface Mask {
  box: Box;
  from: number;
  to: number;
}

/** Writes the video with the regions covered, and every frame at its time. False where none of them is in it. */
export async function maskVideo(
  source: string,
  target: string,
  video: EventOf<'video'>,
  regions: readonly Region[],
  signal: AbortSignal,
): Promise<boolean> {
  const masks = masksOf(regions, video);
  if (masks.length === 0) return false;
  const seconds = (t: number): string => (Math.min(1e9, Math.max(-1000, t - video.t)) / 1000).toFixed(3);
  const filters = masks.map(({ box, from, to }) => `${drawn(box)}:enable='between(t,${seconds(from)},${seconds(to)})'`);
  // A bundle may have lowered the video's size, and its event has the size that was recorded.
  const filter = [`scale=${video.width}:${video.height}`, ...filters].join();
  const { output } = await probedFfmpeg();
  await runFfmpeg(['-copyts', '-i', `file:${source}`, '-vf', filter, ...output, `file:${target}`], signal);
  return true;
}

/** One that is not of the screen's shape may be any part of it, or the whole page, so all of it is covered. */
export async function maskPicture(
  content: Buffer,
  regions: readonly Region[],
  folder: string,
  signal: AbortSignal,
): Promise<Buffer> {
  if (regions.length === 0) return content;
  const size = pictureSize(content);
  const codec = CODECS[size?.type ?? ''];
  if (!size || !codec) throw new Error('its format cannot be drawn on');
  const fits = regions.every(
    ({ viewport }) => Math.abs((viewport.width / viewport.height) * (size.height / size.width) - 1) <= SAME_SHAPE,
  );
  const boxes = fits ? masksOf(regions, size).map(({ box }) => box) : [{ x: 0, y: 0, ...size }];
  if (boxes.length === 0) return content;
  const [source, target] = [path.join(folder, `picture.${size.type}`), path.join(folder, `masked.${size.type}`)];
  fs.writeFileSync(source, content);
  const filter = boxes.map(drawn).join();
  const output = ['-frames:v', '1', '-c:v', ...codec, '-f', 'image2', '-update', '1', `file:${target}`];
  await runFfmpeg(['-i', `file:${source}`, '-vf', filter, ...output], signal);
  return fs.readFileSync(target);
}

function drawn({ x, y, width, height }: Box): string {
  return `drawbox=x=${x}:y=${y}:w=${width}:h=${height}:color=${COLOUR}:t=fill`;
}

/** In a frame that the screen was fitted into. Where there are too many, neighbours in time become one. */
function masksOf(regions: readonly Region[], frame: Size): Mask[] {
  const masks = regions.flatMap(({ box, viewport, from, to }): Mask[] => {
    const scale = Math.min(frame.width / viewport.width, frame.height / viewport.height);
    const span = (start: number, length: number, side: keyof Size): [number, number] => {
      const offset = (frame[side] - viewport[side] * scale) / 2;
      const low = Math.max(0, Math.floor(offset + start * scale - MARGIN));
      return [low, Math.min(frame[side], Math.ceil(offset + (start + length) * scale + MARGIN)) - low];
    };
    const [[x, width], [y, height]] = [span(box.x, box.width, 'width'), span(box.y, box.height, 'height')];
    return width > 0 && height > 0 ? [{ box: { x, y, width, height }, from, to }] : [];
  });
  const each = Math.ceil(masks.length / MOST_BOXES);
  return Array.from({ length: each && Math.ceil(masks.length / each) }, (_, at) =>
    masks.slice(at * each, (at + 1) * each).reduce((a, b) => {
      return { box: hull(a.box, b.box), from: Math.min(a.from, b.from), to: Math.max(a.to, b.to) };
    }),
  );
}
