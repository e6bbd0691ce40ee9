import type { ContentPart, Message, Prompt, Reply } from '../../../../core/model.ts';
import type { Fields } from '../../../../core/json.ts';

export interface RequestContext {
  path: string;
  /** Stores bytes and gives their blob's id. */
  put: (content: Buffer) => string;
  /** The conversation up to and including an earlier reply, for providers that keep it on their side. */
  thread: (replyId: string) => Message[];
}

export interface ReadRequest {
  model?: string;
  stream: boolean;
  prompt: Prompt;
  /** The messages that a later request inherits by naming this one's reply. */
  thread?: Message[];
}

export interface ReadReply {
  reply: Reply;
  id?: string;
}

/** A place in a payload that holds the model's own words. */
export interface Written {
  path: (string | number)[];
  is: 'text' | 'arguments';
  /** Fragments with the same name join, in order, into one text. */
  fragmentOf?: string;
}

/** One provider's wire format. A payload is a whole JSON body, or one event of a stream. */
export interface Dialect {
  name: string;
  /** The paths that it is posted to. */
  endpoint: RegExp;
  readRequest(body: Fields, context: RequestContext): ReadRequest;
  readReply(payloads: Fields[]): ReadReply;
  written(payload: Fields): Written[];
  /** Whether a client may stop reading at this event's data. */
  endsStream?(data: string): boolean;
}

/** Content that is either a string or a list of blocks. */
export function contentOf<P>(content: unknown, read: (block: Fields) => P | P[]): (P | ContentPart)[] {
  if (typeof content === 'string') return content ? [{ type: 'text', text: content }] : [];
  if (!Array.isArray(content)) return [];
  return content.flatMap((block: unknown): (P | ContentPart)[] => {
    if (typeof block !== 'object' || block === null) return contentOf(block, read);
    const parts = read(block as Fields);
    return Array.isArray(parts) ? parts : [parts];
  });
}

export function roleOf(role: unknown): Message['role'] {
  if (role === 'system' || role === 'developer') return 'system';
  return role === 'assistant' || role === 'model' ? 'assistant' : 'user';
}

/** Why a reply ended, from a provider's word for it. Some say that they simply stopped after calling a tool. */
export function stopOf(reason: unknown, words: Record<string, Reply['stop']>, called: boolean): Reply['stop'] {
  if (typeof reason !== 'string') return undefined;
  const stop = Object.hasOwn(words, reason) ? words[reason] : 'other';
  return stop === 'end' && called ? 'tool-calls' : stop;
}

export function usageOf(input: unknown[], output: unknown[]): Reply['usage'] {
  const counts = (values: unknown[]): number[] => values.filter((value) => typeof value === 'number');
  const sum = (values: unknown[]): number => counts(values).reduce((total, count) => total + count, 0);
  return counts([...input, ...output]).length > 0 ? { input: sum(input), output: sum(output) } : undefined;
}
