import { z } from 'zod';

const toolCallSchema = z.looseObject({
  id: z.string(),
  function: z.object({
    name: z.string(),
    // Some local servers send the object itself.
    arguments: z.union([z.string(), z.looseObject({}).transform((args) => JSON.stringify(args))]),
  }),
});
export type ToolCall = z.infer<typeof toolCallSchema>;

const replySchema = z.object({ content: z.string().nullish(), tool_calls: z.array(toolCallSchema).nullish() });
export type Reply = z.infer<typeof replySchema>;
const completionSchema = z.object({ choices: z.tuple([z.object({ message: replySchema })], z.unknown()) });

export type Part = { type: 'text'; text: string } | { type: 'image_url'; image_url: { url: string } };

export type ChatMessage =
  | { role: 'system' | 'user'; content: string | Part[] }
  | ({ role: 'assistant' } & Reply)
  | { role: 'tool'; tool_call_id: string; content: string };

export interface ToolSpec {
  name: string;
  description: string;
  parameters: unknown;
}

export type Model = (messages: ChatMessage[], tools: ToolSpec[]) => Promise<Reply>;

interface Server {
  baseUrl: string;
  apiKey?: string;
  model: string;
  maxTokens?: number;
}

/** Any server that speaks OpenAI's Chat Completions with tools. */
export function chatModel({ baseUrl, apiKey, model, maxTokens }: Server): Model {
  return async (messages, tools) => {
    const response = await fetch(`${baseUrl.replace(/\/$/, '')}/chat/completions`, {
      method: 'POST',
      headers: { 'content-type': 'application/json', ...(apiKey && { authorization: `Bearer ${apiKey}` }) },
      body: JSON.stringify({
        model,
        messages,
        max_tokens: maxTokens,
        tools: tools.map((tool) => ({ type: 'function', function: tool })),
      }),
    });
    if (!response.ok)
      throw new Error(`The model answered ${response.status}: ${(await response.text()).slice(0, 500)}`);
    const completion = completionSchema.safeParse(await response.json());
    if (!completion.success)
      throw new Error(`The model's answer is not a chat completion.\n${z.prettifyError(completion.error)}`);
    return completion.data.choices[0].message;
  };
}
