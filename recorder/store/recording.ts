import type { z } from 'zod';
import type { RunEvent } from '../../core/events.ts';
import { parseJson } from '../../core/json.ts';
import { messageSchema, promptSchema, type Message, type Prompt } from '../../core/model.ts';
import { RECENT_MESSAGES, type Recording } from '../../core/recording.ts';
import { uiNodeSchema } from '../../core/ui.ts';
import type { BlobStore } from './blobs.ts';

// A string escapes its quotes, so neither of these can be part of what a message says.
const MESSAGES = '"messages":[';
const MESSAGE = '{"role":"';
const KEPT_CHUNKS = 500;

/** A run's events, with the means to read its blobs. */
export function recordingOf(blobs: BlobStore, instruction: string, events: readonly RunEvent[]): Recording {
  const read = <T>(blob: string | undefined, schema: z.ZodType<T>): T | undefined =>
    blob === undefined ? undefined : schema.safeParse(parseJson(blobs.get(blob)?.toString() ?? '')).data;
  const ends = new PromptEnds(blobs);
  return {
    instruction,
    events,
    prompt: ({ prompt }) => read(prompt, promptSchema),
    recentPrompt: ({ prompt }) =>
      prompt === undefined ? undefined : (ends.read(prompt) ?? read(prompt, promptSchema)),
    tree: ({ tree }) => read(tree, uiNodeSchema),
  };
}

/** Reads a prompt's settings from its first chunks and its newest messages from its last, and not the history between. */
class PromptEnds {
  private readonly blobs: BlobStore;
  private readonly chunks = new Map<string, Buffer>();
  private messages = new Map<string, Message | undefined>();
  private head?: { text: string; settings: Prompt | undefined };

  constructor(blobs: BlobStore) {
    this.blobs = blobs;
  }

  /** Undefined where the prompt is damaged, or is not laid out as the model tap writes it. */
  read(blob: string): Prompt | undefined {
    const parts = this.blobs.partsOf(blob);
    const settings = parts && this.settings(parts);
    const messages = parts && settings && this.newest(parts);
    return settings && messages && { ...settings, messages };
  }

  private settings(parts: string[]): Prompt | undefined {
    for (let count = 1; ; count *= 2) {
      const start = this.joined(parts.slice(0, count));
      const end = start?.indexOf(MESSAGES + MESSAGE) ?? -1;
      if (start && end !== -1) {
        const text = start.toString('utf8', 0, end);
        if (this.head?.text !== text)
          this.head = { text, settings: promptSchema.safeParse(parseJson(`${text}${MESSAGES}]}`)).data };
        return this.head.settings;
      }
      if (!start || count >= parts.length) return undefined;
    }
  }

  private newest(parts: string[]): Message[] | undefined {
    for (let count = 2; ; count *= 2) {
      const end = this.joined(parts.slice(-count));
      if (!end) return undefined;
      const texts: string[] = [];
      // After the last message comes `]}`, and after any other a comma.
      for (let to = end.length - 2; texts.length < RECENT_MESSAGES && to > 0;) {
        const from = end.lastIndexOf(MESSAGE, to - 1);
        if (from === -1) break;
        texts.unshift(end.toString('utf8', from, to));
        to = from - 1;
      }
      if (texts.length === RECENT_MESSAGES || count >= parts.length) return this.parsed(texts);
    }
  }

  /** Most of them were in the prompt before. */
  private parsed(texts: string[]): Message[] | undefined {
    const messages = texts.map((text) => this.messages.get(text) ?? messageSchema.safeParse(parseJson(text)).data);
    this.messages = new Map(texts.map((text, at) => [text, messages[at]]));
    return messages.every((message) => message !== undefined) ? messages : undefined;
  }

  private joined(parts: string[]): Buffer | undefined {
    if (this.chunks.size > KEPT_CHUNKS) this.chunks.clear();
    const chunks: Buffer[] = [];
    for (const part of parts) {
      const chunk = this.chunks.get(part) ?? this.blobs.get(part);
      if (!chunk) return undefined;
      this.chunks.set(part, chunk);
      chunks.push(chunk);
    }
    return chunks.length === 1 ? chunks[0] : Buffer.concat(chunks);
  }
}
