import { isUtf8 } from 'node:buffer';
import { imageSize } from 'image-size';
import type { EventOf } from '../../core/events.ts';
import type { ContentPart } from '../../core/model.ts';
import type { Sink } from '../sink.ts';

const MAX_KEPT_BYTES = 32 << 20;
const SHOWN_CHARACTERS = 2000;
const PNG = Buffer.from('89504e470d0a1a0a', 'hex');
const JPEG = Buffer.from('ffd8ff', 'hex');
/** A device with two displays prints a warning before its screenshot. */
const MAX_PREAMBLE = 1000;

export type ObservationSink = Pick<Sink, 'now' | 'emit' | 'put'>;

/** Collects what one command sends back, and records it. */
export class Observation {
  command: string;
  private readonly sink: ObservationSink;
  private readonly began: number;
  private readonly chunks: Buffer[] = [];
  private bytes = 0;
  private ended = false;

  constructor(sink: ObservationSink, command: string) {
    this.sink = sink;
    this.command = command;
    this.began = sink.now();
  }

  get empty(): boolean {
    return this.bytes === 0;
  }

  add(chunk: Buffer): void {
    if (this.bytes < MAX_KEPT_BYTES) this.chunks.push(chunk);
    this.bytes += chunk.length;
  }

  end(isError: boolean): void {
    if (this.ended) return;
    this.ended = true;
    const t = this.sink.now();
    const durationMs = Math.round(t - this.began);
    this.sink.emit({ type: 'agent.observation', t, command: this.command, durationMs, isError, ...this.contents() });
  }

  private contents(): Pick<EventOf<'agent.observation'>, 'content' | 'blob'> {
    const all = Buffer.concat(this.chunks);
    const unkept: ContentPart[] = [{ type: 'other', kind: `${this.bytes} bytes that were not kept` }];
    if (all.length < this.bytes) return { content: unkept };
    const start = all.subarray(0, JPEG.length).equals(JPEG) ? 0 : all.subarray(0, MAX_PREAMBLE).indexOf(PNG);
    if (start !== -1) return { content: [...textPart(all.subarray(0, start).toString()), this.image(all, start)] };
    if (!isUtf8(all) || all.includes(0)) return { content: unkept };
    const text = all.toString();
    if (text.length <= SHOWN_CHARACTERS) return { content: textPart(text) };
    return { content: textPart(`${text.slice(0, SHOWN_CHARACTERS)}…`), blob: this.sink.put(all) };
  }

  private image(all: Buffer, start: number): ContentPart {
    const bytes = all.subarray(start);
    const mime = bytes[0] === PNG[0] ? 'image/png' : 'image/jpeg';
    const part = { type: 'image', blob: this.sink.put(bytes), mime } as const;
    try {
      const { width, height } = imageSize(bytes);
      return { ...part, width, height };
    } catch {
      // A screenshot that was cut short is evidence too.
      return part;
    }
  }
}

function textPart(text: string): ContentPart[] {
  return text ? [{ type: 'text', text }] : [];
}
