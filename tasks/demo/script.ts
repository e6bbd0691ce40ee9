import { contentOf, type ChatRequest, type ScriptedReply } from '../scripted-model.ts';

const PLAN = [
  { tool: 'click', element: 'button "Support"', doing: 'opening the Support channel' },
  { tool: 'type', element: 'textbox "Message"', doing: 'typing the greeting', text: 'hello' },
  { tool: 'click', element: 'button "Send"', doing: 'pressing Send' },
];

/** Stands in for the demo's model. It finds its elements in the prompt, and believes what its tools report. */
export function demoScript({ messages }: ChatRequest): ScriptedReply {
  const move = PLAN[messages.filter(({ role }) => role === 'assistant').length];
  if (!move) return reply('finishing', 'done', { success: true, summary: 'Sent "hello" to the Support channel.' });

  const lines = messages.slice(-1).flatMap((message) => contentOf(message).split('\n'));
  const index = lines
    .map((line) => /^\[(\d+)\] (.*)/.exec(line))
    .find((entry) => entry?.[2]?.startsWith(move.element))?.[1];
  if (index === undefined)
    return reply('giving up', 'done', { success: false, summary: `The page lists no ${move.element}.` });
  return reply(move.doing, move.tool, { index: Number(index), text: move.text });
}

function reply(doing: string, name: string, args: Record<string, unknown>): ScriptedReply {
  return { text: `This is a script, not a model: ${doing}.`, toolCalls: [{ name, arguments: args }] };
}
