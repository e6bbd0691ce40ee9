import { counted } from '../../../core/counted.ts';
import type { NewEvent, RunEvent } from '../../../core/events.ts';
import type { ContentPart, Message, Prompt, Reply, ToolCall, ToolDefinition } from '../../../core/model.ts';
import type { BlobStore } from '../../store/blobs.ts';
import type { Picture } from './pictures.ts';
import type { Frame } from './video.ts';

type Image = Extract<ContentPart, { type: 'image' }>;

export interface ModelCall {
  /** When it was asked, and by when it had answered. */
  from: number;
  to: number;
  model?: string;
  /** As much of the prompt as the log tells. */
  shown: Message[];
  tools?: ToolDefinition[];
  reply?: Reply;
  error?: string;
}

/** The run that another tool's log is being turned into. Times are milliseconds from the log's start. */
export class Draft {
  readonly events: RunEvent[] = [];
  readonly frames: Frame[] = [];
  private readonly blobs: BlobStore;

  constructor(blobs: BlobStore) {
    this.blobs = blobs;
  }

  /** The time of the latest event or frame. */
  get end(): number {
    return [...this.events, ...this.frames].reduce((latest, { t }) => Math.max(latest, t), 0);
  }

  emit(t: number, event: NewEvent): number {
    return this.events.push({ id: this.events.length + 1, ...event, t: Math.round(t * 100) / 100 });
  }

  put(content: string | Buffer): string {
    return this.blobs.put(content);
  }

  missing(what: string, reason: string): void {
    this.emit(0, { type: 'capture.missing', what, reason });
  }

  /** Of the pictures that a log names, those that are not there. */
  missingPictures(names: string[], where: string): void {
    const [first] = names;
    if (first === undefined) return;
    const which = `${names.length > 1 ? 'such as ' : ''}${first}`;
    this.missing(counted(names.length, 'screenshot'), `${which}, not found ${where}`);
  }

  /** Stores a screenshot, and shows it in the video from `t` on. */
  screenshot(t: number, { data, ...rest }: Picture): Image {
    const blob = this.put(data);
    this.frames.push({ t, ...rest, read: () => this.blobs.get(blob) });
    return { type: 'image', blob, ...rest };
  }

  modelCall({ from, to, model, shown, tools = [], reply, error }: ModelCall): void {
    const messages = shown.filter(({ parts }) => parts.length > 0);
    const prompt = messages.length + tools.length > 0 ? JSON.stringify({ tools, messages } satisfies Prompt) : '';
    const request = this.emit(from, {
      type: 'model.request',
      dialect: 'imported',
      method: '',
      path: '',
      model,
      stream: false,
      bytes: Buffer.byteLength(prompt),
      prompt: prompt ? this.put(prompt) : undefined,
    });
    const status = reply ? 200 : Number(/\b(?:code|status)\W{1,3}([45]\d\d)\b/i.exec(error ?? '')?.[1] ?? 0);
    this.emit(to, { type: 'model.response', request, source: 'upstream', status, headers: {}, reply, error });
  }

  /** Returns the id that its result names. */
  toolCall(t: number, call: ToolCall): number {
    return this.emit(t, { type: 'tool.call', call });
  }

  toolResult(t: number, call: number, isError: boolean, content: ContentPart[]): void {
    this.emit(t, { type: 'tool.result', call, isError, content });
  }

  /** The verdict of the benchmark's own evaluator, which gives 1 for a task that was done. */
  score(t: number, by: string, score: number): void {
    const ok = score >= 1;
    const check = { check: `${by} gives a score of 1`, ok, saw: `a score of ${score}`, state: String(score) };
    this.emit(t, { type: 'oracle', passed: ok, checks: [check] });
  }

  /** A log holds no exit status, so the code says only whether it ends in an error. */
  exit(t: number, ending: 'end' | 'error' | 'step-limit' | 'timeout'): void {
    if (ending === 'end' || ending === 'error')
      this.emit(t, { type: 'agent.exit', code: ending === 'end' ? 0 : 1, signal: null });
    else this.emit(t, { type: 'agent.exit', code: null, signal: null, stoppedBy: ending });
  }
}

export function textParts(...texts: (string | null | undefined)[]): ContentPart[] {
  return [...new Set(texts)].flatMap((text) => (text ? { type: 'text', text } : []));
}
