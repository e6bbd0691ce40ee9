import type { Writable } from 'node:stream';
import type { Size } from '../../../../core/ui.ts';
import type { Scope } from '../../../process/scope.ts';
import { jpegOutput, type Ffmpeg } from '../../../video/ffmpeg.ts';
import { readJpegs } from '../../../video/jpeg-stream.ts';

const START_CODE = Buffer.from([0, 0, 1]);
/** An access unit delimiter. A decoder shows a picture only once it has seen the start of what follows. */
const DELIMITER = Buffer.from([0, 0, 0, 1, 9, 0xf0]);
/** After this much silence, the last picture is taken to be whole. */
const QUIET_MS = 120;

/** Turns raw H.264, which holds no times, into JPEG frames dated by when their bytes came. */
export class H264Decoder {
  private readonly input: Writable;
  private readonly arrivals: number[] = [];
  /** The end of the last chunk, since a unit's header may lie across two. */
  private tail: Buffer = Buffer.alloc(0);
  private quiet: NodeJS.Timeout | undefined;

  constructor(ffmpeg: Ffmpeg, scope: Scope, size: Size, onFrame: (jpeg: Buffer, t: number) => void) {
    const input = ['-f', 'h264', '-probesize', '32', '-analyzeduration', '0', '-flags', 'low_delay', '-threads', '1'];
    const everyFrame = ffmpeg.output.slice(0, ffmpeg.output.indexOf('passthrough') + 1);
    const output = [...everyFrame, ...jpegOutput(size), '-flush_packets', '1', 'pipe:1'];
    const { child } = scope.spawn(ffmpeg.path, ['-v', 'quiet', ...input, '-i', 'pipe:0', ...output], {
      stdio: ['pipe', 'pipe', 'ignore'],
    });
    this.input = (child.stdin as Writable).on('error', () => {});
    readJpegs(child.stdout, (jpeg) => {
      const t = this.arrivals.shift();
      if (t !== undefined) onFrame(jpeg, t);
    });
    scope.defer(() => clearTimeout(this.quiet));
  }

  write(chunk: Buffer, t: number): void {
    const bytes = Buffer.concat([this.tail, chunk]);
    for (let at = bytes.indexOf(START_CODE); at !== -1; at = bytes.indexOf(START_CODE, at + 1)) {
      // A slice, of type 1 or 5, whose first bit says that it starts at the first macroblock.
      const [type, first] = [(bytes[at + 3] ?? 0) & 0x1f, bytes[at + 4] ?? 0];
      if ((type === 1 || type === 5) && first & 0x80) this.arrivals.push(t);
    }
    const tail = (this.tail = bytes.subarray(-4));
    this.input.write(chunk);
    clearTimeout(this.quiet);
    const flush = (): void => void (this.tail === tail && this.input.write(DELIMITER));
    // One more turn of the event loop, so that a busy lab does not mistake unread bytes for silence.
    this.quiet = setTimeout(() => setImmediate(flush), QUIET_MS);
  }
}
