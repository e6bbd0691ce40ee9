import { eventSchema, type NewEvent, type RunEvent } from '../../core/events.ts';
import type { Message, Prompt, Reply } from '../../core/model.ts';
import type { Recording } from '../../core/recording.ts';
import type { Point, Target, UiNode, UiState } from '../../core/ui.ts';
import { diagnose } from '../../diagnosis/diagnose.ts';

export function node(role: string, name: string, [x, y, width, height]: number[], more: Partial<UiNode> = {}): UiNode {
  return { role, name, box: { x, y, width, height }, ...more };
}

export function button(name: string, x: number, y: number, more: Partial<UiNode> = {}) {
  return node('button', name, [x, y, 80, 40], { states: ['interactive'], ...more });
}

export function field(name: string, y: number, value = '', ...states: UiState[]) {
  return node('textbox', name, [0, y, 200, 30], { value, states: ['interactive', 'editable', ...states] });
}

/** A screen as a plain agent would put it to its model. */
export function listing(screen: UiNode[]) {
  let index = 0;
  return screen
    .map(({ role, name, states }) => (states?.includes('interactive') ? `[${++index}] ${role} "${name}"` : name))
    .join('\n');
}

/** Each finding as `pattern@step`, then each note in brackets. */
export function labels(recording: Recording) {
  const { findings, notes } = diagnose(recording);
  return [
    ...findings.map(({ pattern, step }) => `${pattern}@${step}`),
    ...notes.map(({ pattern, step }) => `(${pattern}@${step})`),
  ];
}

export function text(name: string, y = 0) {
  return node('text', name, [0, y, 200, 20]);
}

export function user(words: string): Message {
  return { role: 'user', parts: [{ type: 'text', text: words }] };
}

export function call(name: string, args: unknown = {}): Partial<Reply> {
  return { toolCalls: [{ name, arguments: typeof args === 'string' ? args : JSON.stringify(args) }] };
}

export function json(value: unknown): Partial<Reply> {
  return { text: JSON.stringify(value) };
}

export const DONE = call('done', { success: true });
/** Ends a run with no claim that could be false. */
export const STOP = call('done', { success: false });

/** Writes a run event by event, as the taps would. */
export class BuiltRun {
  readonly events: RunEvent[] = [];
  private readonly blobs = new Map<string, unknown>();
  private news: Message[] = [];
  private waited = 0;
  private offer: Partial<Prompt>;
  private system: Message[];

  constructor(screen: UiNode[], offer: Partial<Prompt> = {}, manual?: string) {
    this.offer = offer;
    this.system = manual ? [{ ...user(manual), role: 'system' }] : [];
    this.show(screen);
    this.emit({ type: 'agent.start' });
  }

  emit(event: NewEvent) {
    const id = this.events.length + 1;
    this.events.push(eventSchema.parse({ id, t: id * 10 + this.waited, ...event }));
    return id;
  }

  /** Moves the run's clock on. */
  wait(ms: number) {
    this.waited += ms;
    return this;
  }

  private put(value: unknown) {
    const id = String(this.blobs.size).padStart(64, '0');
    this.blobs.set(id, value);
    return id;
  }

  show(children: UiNode[], more = {}) {
    const tree = this.put(node('document', 'Page', [0, 0, 1280, 720], { children }));
    this.emit({
      type: 'snapshot',
      location: 'http://app/',
      title: 'Page',
      viewport: { width: 1280, height: 720 },
      tree,
      ...more,
    });
    return this;
  }

  /** A model call. Without a reply the provider fails. */
  ask(shown: string | Message, reply?: Partial<Reply>, failure = { status: 500, error: 'Overloaded' }) {
    const messages = [...this.system, ...this.news, typeof shown === 'string' ? user(shown) : shown];
    this.news = [];
    const prompt = this.put({ tools: [], ...this.offer, messages });
    const request = this.emit({
      type: 'model.request',
      dialect: 'openai-chat',
      method: 'POST',
      path: '/',
      stream: false,
      bytes: 1,
      prompt,
    });
    const answer = reply ? { status: 200, reply: { text: '', toolCalls: [], ...reply } } : failure;
    this.emit({ type: 'model.response', request, source: 'upstream', headers: {}, ...answer });
    return this;
  }

  /** A tool result, which the next prompt carries. */
  tell(words: string) {
    if (this.news.length === 0) this.news.push({ role: 'assistant', parts: [] });
    this.news.push({ role: 'tool', parts: [{ type: 'tool-result', content: [{ type: 'text', text: words }] }] });
    return this;
  }

  click(
    target: Target,
    point: Point = { x: target.box.x + target.box.width / 2, y: target.box.y + target.box.height / 2 },
  ) {
    const input = this.emit({ type: 'input', via: 'device', input: { kind: 'pointer', phase: 'down', ...point } });
    this.emit({ type: 'hit', input, target });
    this.emit({ type: 'input', via: 'device', input: { kind: 'pointer', phase: 'up', ...point } });
    return this;
  }

  type(target: Target, words: string) {
    const input = this.emit({ type: 'input', via: 'device', input: { kind: 'text', text: words } });
    this.emit({ type: 'hit', input, target });
    return this;
  }

  press(target: Target, key: string) {
    const input = this.emit({ type: 'input', via: 'device', input: { kind: 'key', phase: 'down', key } });
    this.emit({ type: 'hit', input, target });
    return this;
  }

  scroll(dy = 300) {
    this.emit({ type: 'input', via: 'device', input: { kind: 'wheel', x: 9, y: 9, dx: 0, dy } });
    return this;
  }

  print(words: string, stream: 'stdout' | 'stderr' = 'stdout') {
    this.emit({ type: 'agent.output', stream, text: words });
    return this;
  }

  end({
    passed = false,
    code = 0,
    stoppedBy,
    instruction = 'Do the task.',
  }: { instruction?: string; passed?: boolean; code?: number; stoppedBy?: 'timeout' } = {}): Recording {
    this.emit({ type: 'agent.exit', code, signal: null, stoppedBy });
    this.emit({ type: 'oracle', passed, checks: [] });
    return {
      instruction,
      events: this.events,
      prompt: ({ prompt }) => this.blobs.get(prompt ?? '') as Prompt | undefined,
      tree: ({ tree }) => this.blobs.get(tree ?? '') as UiNode | undefined,
    };
  }
}
