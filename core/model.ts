import { z } from 'zod';

/** The SHA-256 of a payload in the lab's blob store. */
export const blobIdSchema = z.string().regex(/^[0-9a-f]{64}$/);

export const toolCallSchema = z.object({
  id: z.string().optional(),
  /** As the model wrote it, stray spaces and all. */
  name: z.string(),
  /** JSON text as the model wrote it, so it may not parse. */
  arguments: z.string(),
});
export type ToolCall = z.infer<typeof toolCallSchema>;

const textPartSchema = z.object({ type: z.literal('text'), text: z.string() });
const imagePartSchema = z.object({
  type: z.literal('image'),
  /** An inline image is stored; a linked one keeps its address and is never fetched. */
  blob: blobIdSchema.optional(),
  url: z.string().optional(),
  mime: z.string().optional(),
  width: z.number().optional(),
  height: z.number().optional(),
});
/** Content with no common form, such as audio or a file. */
const otherPartSchema = z.object({ type: z.literal('other'), kind: z.string() });

export const contentPartSchema = z.discriminatedUnion('type', [textPartSchema, imagePartSchema, otherPartSchema]);
export type ContentPart = z.infer<typeof contentPartSchema>;

export const partSchema = z.discriminatedUnion('type', [
  ...contentPartSchema.options,
  toolCallSchema.extend({ type: z.literal('tool-call') }),
  z.object({
    type: z.literal('tool-result'),
    callId: z.string().optional(),
    name: z.string().optional(),
    isError: z.boolean().optional(),
    content: z.array(contentPartSchema),
  }),
]);
export type Part = z.infer<typeof partSchema>;

export const messageSchema = z.object({
  role: z.enum(['system', 'user', 'assistant', 'tool']),
  parts: z.array(partSchema),
});
export type Message = z.infer<typeof messageSchema>;

export const toolDefinitionSchema = z.object({
  name: z.string(),
  description: z.string().optional(),
  /** A JSON Schema. */
  parameters: z.unknown().optional(),
  /** A tool that the provider defines, such as computer use, with its settings as sent. */
  builtin: z.record(z.string(), z.unknown()).optional(),
});
export type ToolDefinition = z.infer<typeof toolDefinitionSchema>;

/** One request to a model, in the same form whatever the provider. */
export const promptSchema = z.object({
  tools: z.array(toolDefinitionSchema),
  /** Present when the reply must be JSON; `schema` when it must follow one. */
  replyFormat: z.object({ name: z.string().optional(), schema: z.unknown().optional() }).optional(),
  maxOutputTokens: z.number().optional(),
  messages: z.array(messageSchema),
});
export type Prompt = z.infer<typeof promptSchema>;

export const replySchema = z.object({
  text: z.string(),
  reasoning: z.string().optional(),
  toolCalls: z.array(toolCallSchema),
  stop: z.enum(['end', 'tool-calls', 'length', 'refusal', 'other']).optional(),
  usage: z.object({ input: z.number(), output: z.number() }).optional(),
});
export type Reply = z.infer<typeof replySchema>;

/** All the words in some parts, tool results included. */
export function textOf(parts: Part[]): string {
  return parts
    .flatMap((part) => {
      if (part.type === 'text') return [part.text];
      return part.type === 'tool-result' ? [textOf(part.content)] : [];
    })
    .join('\n');
}
