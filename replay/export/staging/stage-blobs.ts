import { setImmediate as breathe } from 'node:timers/promises';
import { messageOf } from '../../../core/errors.ts';
import type { RunEvent } from '../../../core/events.ts';
import { parseJson } from '../../../core/json.ts';
import { withoutInlinePictures } from '../../secrets/base64.ts';
import type { FieldHider } from '../../secrets/fields.ts';
import { blobsIn, isPicture, mapText, rewrittenText, storable, withBlobs } from '../../secrets/payloads.ts';
import type { Rewriter } from '../../secrets/rewriter.ts';
import { isAgentTrack, isStream, placeOf } from './contents.ts';
import { maskPicture } from './masks.ts';
import type { Region } from './regions.ts';
import type { Staging } from './staging.ts';
import type { Tally } from './tally.ts';

/** What is known of the run whose blobs they are. */
export interface BlobContext {
  tally: Tally;
  hider: FieldHider;
  /** From rrweb's id of a field to the secrets that are typed into it. */
  growing: Map<unknown, string[]>;
  masked: boolean;
  /** What an event's texts go through, in order. */
  rewritersOf(event: RunEvent): Rewriter[];
  /** Those that a picture which came with this event may show. */
  regionsAt(event: RunEvent): Region[];
}

/** Copies one run's blobs to the staged lab, redacted, each as it is first met. */
export class BlobStager {
  private readonly staging: Staging;
  private readonly run: BlobContext;
  /** Null for one that is left out. */
  private readonly staged = new Map<string, string | null>();

  constructor(staging: Staging, run: BlobContext) {
    this.staging = staging;
    this.run = run;
  }

  /** The JSON of an event, or of its prompt, naming the staged blobs in place of its own. */
  async linked(json: string, event: RunEvent): Promise<string> {
    for (const { id, key } of blobsIn(json))
      if (!this.staged.has(id)) this.staged.set(id, await this.stage(id, key, event));
    const linked = withBlobs(json, this.staged);
    // A screenshot that is written out in some text has no known time or shape.
    const drops = this.staging.report.pixels === null || (this.run.masked && isAgentTrack(event));
    return drops ? withoutInlinePictures(linked) : linked;
  }

  private async stage(id: string, key: string | undefined, event: RunEvent): Promise<string | null> {
    const { from, to, signal } = this.staging;
    const content = from.blobs.get(id);
    if (!content) return id;
    await breathe(undefined, { signal });
    if (isPicture(content)) {
      const picture = await this.picture(content, event);
      return picture && to.blobs.put(picture);
    }
    const whole = key === 'prompt' ? Buffer.from(await this.linked(content.toString(), event)) : content;
    return to.blobs.put(storable(mapText(whole, (text, isText) => this.text(text, isText, key, event))));
  }

  private text(original: string, isText: boolean, key: string | undefined, event: RunEvent): string {
    const { hider, growing, tally, masked } = this.run;
    let text = original;
    if (key === 'tree' || event.type === 'dom') {
      const value: unknown = parseJson(text);
      if (key === 'tree' ? hider.inElements(value, event.t) : hider.inDom(value, growing)) text = JSON.stringify(value);
    }
    if (isText && (this.staging.report.pixels === null || (masked && isAgentTrack(event))))
      text = withoutInlinePictures(text);
    for (const rewriter of this.run.rewritersOf(event)) {
      const result = rewrittenText(rewriter, text, isText, isStream(key));
      tally.add(result.names, placeOf(event));
      text = result.text;
    }
    return text;
  }

  private async picture(content: Buffer, event: RunEvent): Promise<Buffer | null> {
    const { report, scratch, signal } = this.staging;
    if (!report.pixels) return null;
    try {
      const masked = await maskPicture(content, isAgentTrack(event) ? this.run.regionsAt(event) : [], scratch, signal);
      report.pixels.pictures++;
      if (masked !== content) report.pixels.maskedPictures++;
      return masked;
    } catch (error) {
      signal.throwIfAborted();
      report.leftOut.push({ what: 'A picture', why: `it may show a secret, and was not masked: ${messageOf(error)}` });
      return null;
    }
  }
}
