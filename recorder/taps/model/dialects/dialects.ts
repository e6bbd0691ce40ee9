import { anthropic } from './anthropic.ts';
import type { Dialect } from './dialect.ts';
import { gemini } from './gemini.ts';
import { openaiChat } from './openai-chat.ts';
import { openaiResponses } from './openai-responses.ts';

export const DIALECTS: readonly Dialect[] = [openaiChat, openaiResponses, anthropic, gemini];

export function dialectOf(method: string, path: string): Dialect | undefined {
  return method === 'POST' ? DIALECTS.find(({ endpoint }) => endpoint.test(path)) : undefined;
}
