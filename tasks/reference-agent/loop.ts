import { ResourceLost, type Driver } from './driver.ts';
import { Refusal, type Guards } from './guards/guards.ts';
import { Evidence } from './guards/hallucination.ts';
import { forgiving, watchful } from './guards/lifecycle.ts';
import { concealed } from './guards/parameters.ts';
import { MOST_REPEATS, REPEAT_WARNING, Repeats } from './guards/progress.ts';
import { callsIn, readCall } from './guards/schema.ts';
import { look } from './look.ts';
import type { ChatMessage, Model, ToolCall } from './model.ts';
import type { Options } from './options.ts';
import { Prompt } from './prompt.ts';
import { PASSIVE_TOOLS, toolsFor, type Context, type Ending, type Tool } from './tools.ts';

export interface Agent {
  instruction: string;
  model: Model;
  driver: Driver;
  guards: Guards;
  options: Options;
  log: (line: string) => void;
}

/** Observes, asks and acts until the model or a guard ends the task. Resolves to the agent's closing words. */
export async function runAgent({ instruction, model, driver: bare, guards, options, log }: Agent): Promise<string> {
  const driver = (guards.has('lifecycle-propagation-failure') ? watchful : forgiving)(bare, options.lookTimeout * 1000);
  const tools = toolsFor(guards, options.vision);
  const prompt = new Prompt(instruction, tools, options, guards);
  const [evidence, repeats] = [new Evidence(), new Repeats()];
  const stopped = (): string | undefined => (driver.stop?.aborted ? String(driver.stop.reason) : undefined);
  let warnings: string[] = [];

  for (let step = 1; step <= options.maxSteps; step++) {
    const current = await look({ driver, guards, vision: options.vision }, step > 1);
    evidence.saw(current.seen);
    const beforeAsking = stopped();
    if (beforeAsking) return beforeAsking;
    const reply = await model(prompt.showing({ ...current, notices: [...warnings, ...current.notices] }), prompt.tools);
    const calls = callsIn(reply, step, guards);
    if (calls.length === 0) return reply.content || 'Gave up: the model sent an empty reply.';

    const asked = calls.map(({ function: call }) => ({ name: call.name, args: call.arguments }));
    const times = guards.has('progress-check-failure') ? repeats.count(current, asked) : 0;
    if (times > MOST_REPEATS) return 'Gave up: the same call on the same screen brings no progress.';
    warnings = times > 1 ? [REPEAT_WARNING] : [];

    const turn: ChatMessage[] = [{ role: 'assistant', content: reply.content, tool_calls: calls }];
    let refused = false;
    for (const [at, call] of calls.entries()) {
      const beforeActing = stopped();
      if (beforeActing) return beforeActing;
      const context = { ...current, instruction, driver, guards, secrets: options.secret, evidence, stale: at > 0 };
      const result: string | Ending = refused
        ? 'Error: not done, since an earlier call failed.'
        : await perform(call, tools, context);
      if (typeof result !== 'string') return result.words;
      refused = result.startsWith('Error');
      const content = concealed(result, options.secret);
      log(`Step ${step}: ${content}`);
      turn.push({ role: 'tool', tool_call_id: call.id, content });
    }
    prompt.add(turn);
  }
  return stopped() ?? `Gave up after ${options.maxSteps} steps.`;
}

/** What a guard catches is reported to the model. Anything else was foreseen by nobody, and ends the agent. */
async function perform(call: ToolCall, tools: Tool[], context: Context): Promise<string | Ending> {
  try {
    const { tool, args } = readCall(call, tools, context.guards);
    if (context.barred && !PASSIVE_TOOLS.includes(tool)) return { words: context.barred };
    return await tool.run(args, context);
  } catch (error) {
    if (error instanceof Refusal || error instanceof ResourceLost) return `Error: ${error.message}`;
    throw error;
  }
}
