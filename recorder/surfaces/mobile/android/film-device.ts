import { execFile } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import type { Size } from '../../../../core/ui.ts';
import { Scope } from '../../../process/scope.ts';
import type { Sink } from '../../../sink.ts';
import type { Ffmpeg } from '../../../video/ffmpeg.ts';
import { unlessAborted, until } from '../../../waiting.ts';
import type { Device } from './device.ts';
import { H264Decoder } from './h264-decoder.ts';
import { jpegOutput } from '../../../video/ffmpeg.ts';

export interface FilmOptions {
  device: Pick<Device, 'stream' | 'bytes'>;
  ffmpeg: Ffmpeg;
  size: Size;
  scope: Scope;
  sink: Pick<Sink, 'now' | 'emit'>;
  onFrame: (jpeg: Buffer, t: number) => void;
  /** screenrecord's own limit, which most devices cap at three minutes. */
  limitSeconds?: number;
}

const FIRST_FRAME_PATIENCE_MS = 15_000;
/** A recording starts this long before the one that it relieves must end. */
const OVERLAP_MS = 5000;
const SCREENSHOT_GAP_MS = 500;

/** Delivers the screen's frames until the scope closes: from `screenrecord`, or else from screenshots. */
export function filmDevice(options: FilmOptions): void {
  const stop = new AbortController();
  const filming = record(options, stop.signal)
    .then((said) => {
      stop.signal.throwIfAborted();
      const reason = `screenrecord gave no picture${said && ` (${said})`}, so the video is made of screenshots`;
      options.sink.emit({ type: 'capture.missing', what: 'smooth video', reason });
      return photograph(options, stop.signal);
    })
    // Only stopping ends it.
    .catch(() => {});
  options.scope.defer(() => {
    stop.abort();
    return filming;
  });
}

/** Runs one recording after another. Resolves to the words of one that would not start. */
async function record(options: FilmOptions, signal: AbortSignal): Promise<string> {
  const limitSeconds = options.limitSeconds ?? 180;
  let [current, next]: (Reel | undefined)[] = [];
  try {
    for (;;) {
      const began = performance.now();
      const reel = (next = new Reel(options, limitSeconds, () => current?.mute()));
      await until(() => reel.showing || reel.ended, FIRST_FRAME_PATIENCE_MS, signal);
      // The decoder may still hold the frames of one that has ended.
      if (reel.ended && reel.sentVideo) await until(() => reel.showing, FIRST_FRAME_PATIENCE_MS, signal);
      if (!reel.showing && !current) return reel.said;
      await current?.close();
      current = reel.showing ? reel : undefined;
      // Some devices have an encoder for only one at a time, so it gets another try alone.
      if (!current) await reel.close();
      const relief = Math.max(limitSeconds * 500, limitSeconds * 1000 - OVERLAP_MS) - (performance.now() - began);
      if (current) await until(() => reel.ended, relief, signal);
    }
  } finally {
    await Promise.all([current?.close(), next?.close()]);
  }
}

/** One run of `screenrecord`. */
class Reel {
  showing = false;
  ended = false;
  sentVideo = false;
  /** What it printed that is not video. */
  said = '';
  private muted = false;
  private readonly scope = new Scope();

  constructor({ device, ffmpeg, size, sink, onFrame }: FilmOptions, limitSeconds: number, onFirstFrame: () => void) {
    const decoder = new H264Decoder(ffmpeg, this.scope, size, (jpeg, t) => {
      if (!this.showing) onFirstFrame();
      this.showing = true;
      if (!this.muted) onFrame(jpeg, t);
    });
    const hangUp = new AbortController();
    this.scope.defer(() => hangUp.abort());
    const onData = (chunk: Buffer): void => {
      this.sentVideo ||= chunk.includes(0);
      if (this.sentVideo) decoder.write(chunk, sink.now());
      else this.said = `${this.said} ${chunk.toString()}`.replace(/\s+/g, ' ').trim().slice(0, 200);
    };
    const script = `screenrecord --output-format=h264 --bit-rate 4000000 --time-limit ${limitSeconds} -`;
    const end = (): boolean => (this.ended = true);
    device.stream(script, onData, hangUp).then(end, end);
  }

  mute(): void {
    this.muted = true;
  }

  async close(): Promise<void> {
    this.mute();
    await this.scope.close();
  }
}

async function photograph({ device, ffmpeg, size, sink, onFrame }: FilmOptions, signal: AbortSignal): Promise<never> {
  let last: Buffer = Buffer.alloc(0);
  const shoot = async (): Promise<void> => {
    const t = sink.now();
    const png = await device.bytes('screencap -p 2>/dev/null');
    if (png.equals(last)) return;
    const args = ['-v', 'quiet', '-f', 'png_pipe', '-i', 'pipe:0', ...jpegOutput(size), 'pipe:1'];
    const converting = promisify(execFile)(ffmpeg.path, args, { encoding: 'buffer', maxBuffer: 32 << 20, signal });
    converting.child.stdin?.on('error', () => {}).end(png);
    const { stdout } = await converting;
    last = png;
    if (stdout.length > 0) onFrame(stdout, t);
  };
  for (;;) {
    // A protected screen gives no screenshot, and a later one may.
    await unlessAborted(signal, shoot()).catch(() => {});
    await sleep(SCREENSHOT_GAP_MS, undefined, { signal });
  }
}
