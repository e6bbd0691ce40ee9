import { diffArrays } from 'diff';
import type { Message, Part, Prompt } from '../../../core/model.ts';

/** A message of a prompt, set against the prompt before. */
export interface Compared {
  message: Message;
  state: 'same' | 'new' | 'changed';
  /** What the last prompt did not have of it. */
  fresh: Part[];
  /** For a message that was written afresh: its text, as stretches of lines. */
  lines?: { text: string; count: number; isNew: boolean }[];
}

export interface PromptNews {
  messages: Compared[];
  /** How many of the last prompt's messages are gone. */
  dropped: number;
  toolsAreNew: boolean;
}

const DIFF_LIMIT_MS = 200;
const CHARACTERS_PER_TOKEN = 4;
const PIXELS_PER_TOKEN = 750;
/** Providers scale a large image down, so none costs much more than this. */
const MOST_IMAGE_TOKENS = 1600;

/** Agents add to a conversation, or write its messages afresh each time, or trim the old ones: this reads all three. */
export function newsOf(prompt: Prompt, last: Prompt | undefined): PromptNews {
  const [before, now] = [last?.messages ?? [], prompt.messages];
  const messages: Compared[] = [];
  let gone: Message[] = [];
  let [at, dropped] = [0, 0];
  for (const { added, removed, count } of stretchesOf(before.map(keyOf), now.map(keyOf))) {
    if (removed) dropped += (gone = before.slice(at, at + count)).length;
    if (!added) at += count;
    if (removed) continue;
    for (const message of now.slice(messages.length, messages.length + count)) {
      const earlier = added ? gone.find(({ role }) => role === message.role) : undefined;
      const lines = earlier && linesOf(earlier, message);
      if (lines) [gone, dropped] = [gone.filter((each) => each !== earlier), dropped - 1];
      const fresh = earlier && lines ? freshParts(earlier, message, lines) : added ? message.parts : [];
      messages.push({ message, state: lines ? 'changed' : added ? 'new' : 'same', fresh, lines });
    }
    gone = [];
  }
  return { messages, dropped, toolsAreNew: keyOf(prompt.tools) !== keyOf(last?.tools) };
}

function keyOf(value: unknown): string {
  return JSON.stringify(value);
}

function stretchesOf(
  before: string[],
  now: string[],
): { added: boolean; removed: boolean; count: number; value: string[] }[] {
  return (
    diffArrays(before, now, { timeout: DIFF_LIMIT_MS }) ?? [
      { added: false, removed: true, count: before.length, value: before },
      { added: true, removed: false, count: now.length, value: now },
    ]
  );
}

/** Undefined where the two share no line. */
function linesOf(earlier: Message, message: Message): Compared['lines'] {
  const split = ({ parts }: Message): string[] =>
    parts.flatMap((part) => (part.type === 'text' ? part.text.split('\n') : []));
  const lines = stretchesOf(split(earlier), split(message))
    .filter(({ removed }) => !removed)
    .map(({ value, count, added }) => ({ text: value.join('\n'), count, isNew: added }));
  return lines.some(({ isNew, text }) => !isNew && text.trim()) ? lines : undefined;
}

/** A rule of thumb. Each provider has a tokenizer of its own, and a real count comes only from it. */
export function estimateTokens(parts: readonly Part[]): number {
  return Math.ceil(parts.reduce((sum, part) => sum + tokensIn(part), 0));
}

function tokensIn(part: Part): number {
  switch (part.type) {
    case 'text':
      return part.text.length / CHARACTERS_PER_TOKEN;
    case 'tool-call':
      return (part.name.length + part.arguments.length) / CHARACTERS_PER_TOKEN;
    case 'tool-result':
      return estimateTokens(part.content);
    case 'image':
      return Math.min(MOST_IMAGE_TOKENS, ((part.width ?? Infinity) * (part.height ?? Infinity)) / PIXELS_PER_TOKEN);
    case 'other':
      return 0;
  }
}

function freshParts(earlier: Message, message: Message, lines: NonNullable<Compared['lines']>): Part[] {
  const had = new Set(earlier.parts.map(keyOf));
  const texts = lines.flatMap(({ text, isNew }): Part[] => (isNew ? [{ type: 'text', text }] : []));
  return [...texts, ...message.parts.filter((part) => part.type !== 'text' && !had.has(keyOf(part)))];
}
