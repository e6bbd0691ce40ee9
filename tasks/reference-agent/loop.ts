import type { Driver } from './page-driver.ts';
import type { ChatMessage, Model } from './model.ts';
import { describeObservation } from './observation.ts';
import { callTool, TOOL_SPECS } from './tools.ts';

const MAX_STEPS = 30;
const SYSTEM =
  'You carry out a task on a screen. Each turn you are shown its numbered elements and its text. ' +
  'Call one tool at a time, and use the numbers of the latest list. Call done when the task is achieved or cannot be.';

/** Observes, asks and acts until the model ends the task. Resolves to the agent's closing words. */
export async function runAgent(
  instruction: string,
  model: Model,
  driver: Driver,
  log: (line: string) => void,
): Promise<string> {
  const history: ChatMessage[] = [
    { role: 'system', content: SYSTEM },
    { role: 'user', content: `Task: ${instruction}` },
  ];
  for (let step = 1; step <= MAX_STEPS; step++) {
    const seen = await driver.observe();
    // Only the newest screen is sent, which keeps the prompt small.
    const reply = await model([...history, { role: 'user', content: describeObservation(seen) }], TOOL_SPECS);
    if (!reply.tool_calls?.length) return reply.content || 'Gave up: the model sent an empty reply.';
    history.push({ role: 'assistant', ...reply });
    for (const call of reply.tool_calls) {
      const result = await callTool(call, { driver, seen });
      if (typeof result !== 'string') return `${result.success ? 'Done' : 'Failed'}: ${result.summary}`;
      log(`Step ${step}: ${result}`);
      history.push({ role: 'tool', tool_call_id: call.id, content: result });
    }
  }
  return `Gave up after ${MAX_STEPS} steps.`;
}
