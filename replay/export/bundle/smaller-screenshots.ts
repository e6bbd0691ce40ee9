import fs from 'node:fs';
import path from 'node:path';
import { isFields, parseJson } from '../../../core/json.ts';
import type { Lab } from '../../../recorder/store/lab.ts';
import { runFfmpeg } from '../run-ffmpeg.ts';

/** One that is smaller gains too little. */
const LEAST_BYTES = 30e3;

/** Gives the blob that is to take a screenshot's place, if any is. */
type Swap = (blob: string) => string | undefined;

/**
 * The PNG screenshots that agents were given, as JPEGs of the same width and height. No replay reads them. The pictures
 * of pages are left alone, since a replay may serve those.
 */
export class SmallerScreenshots {
  private readonly lab: Lab;
  private readonly signal: AbortSignal;
  private readonly jpegs = new Map<string, string | undefined>();

  constructor(lab: Lab, signal: AbortSignal) {
    this.lab = lab;
    this.signal = signal;
  }

  /** From each large PNG in these runs to its size. */
  find(runs: string[]): Map<string, number> {
    const found = new Map<string, number>();
    const note: Swap = (blob) => {
      const content = found.has(blob) ? undefined : this.lab.blobs.get(blob);
      if (content && content.length >= LEAST_BYTES && content.toString('latin1', 1, 4) === 'PNG')
        found.set(blob, content.length);
      return undefined;
    };
    for (const id of runs) this.rewritten(id, note);
    return found;
  }

  /** From each run to a file of its events that names the JPEGs, and how many of those there are. */
  async of(runs: string[]): Promise<{ events: Map<string, string>; count: number }> {
    const pngs = [...this.find(runs).keys()];
    for (const png of pngs) if (!this.jpegs.has(png)) this.jpegs.set(png, await this.encoded(png));
    const events = new Map(runs.map((id) => [id, path.join(this.lab.runFolder(id), 'smaller.jsonl')]));
    const swap: Swap = (blob) => this.jpegs.get(blob);
    for (const [id, file] of events) fs.writeFileSync(file, this.rewritten(id, swap));
    return { events, count: pngs.filter(swap).length };
  }

  private rewritten(id: string, swap: Swap): string {
    const { blobs } = this.lab;
    const swapped = (value: unknown): string =>
      JSON.stringify(value, (_, part: unknown) => {
        const blob = isFields(part) && part.type === 'image' && typeof part.blob === 'string' && swap(part.blob);
        return blob ? { ...part, blob, mime: 'image/jpeg' } : part;
      });
    const lines = this.lab.events(id).map((event) => {
      const prompt = event.type === 'model.request' && parseJson(blobs.get(event.prompt ?? '')?.toString() ?? '');
      return `${swapped(prompt ? { ...event, prompt: blobs.put(swapped(prompt)) } : event)}\n`;
    });
    return lines.join('');
  }

  /** Undefined where ffmpeg is missing, cannot read it, or makes it no smaller. */
  private async encoded(png: string): Promise<string | undefined> {
    const [from, to] = [path.join(this.lab.folder, 'screenshot.png'), path.join(this.lab.folder, 'screenshot.jpg')];
    const original = this.lab.blobs.get(png) ?? Buffer.alloc(0);
    fs.writeFileSync(from, original);
    try {
      const output = ['-frames:v', '1', '-q:v', '7', '-pix_fmt', 'yuvj420p', '-f', 'mjpeg', `file:${to}`];
      await runFfmpeg(['-f', 'png_pipe', '-i', `file:${from}`, ...output], this.signal);
    } catch {
      this.signal.throwIfAborted();
      return undefined;
    }
    // Detectors tell screens apart by their blobs, so two that differed in one pixel must not become one.
    const jpeg = Buffer.concat([fs.readFileSync(to), Buffer.from(png.slice(0, 16))]);
    return jpeg.length < original.length ? this.lab.blobs.put(jpeg) : undefined;
  }
}
