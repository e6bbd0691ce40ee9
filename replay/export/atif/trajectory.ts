import { driverOf } from '../../../core/agent-name.ts';
import type { AtifContent, AtifStep, LabExtra, Trajectory } from '../../../core/atif.ts';
import { ofType } from '../../../core/events.ts';
import { isFields, parseJson } from '../../../core/json.ts';
import type { ContentPart, Message, Prompt, ToolCall, ToolDefinition } from '../../../core/model.ts';
import type { Recording } from '../../../core/recording.ts';
import type { Run } from '../../../core/run.ts';
import { stepsOf, type Step, type StepAction } from '../../../core/steps.ts';

const VERSION = 'ATIF-v1.7';

type Image = Extract<ContentPart, { type: 'image' }>;
/** Where the trajectory's reader will find a stored picture. Undefined where it is left out. */
export type PlacePicture = (image: Image) => { path: string; media_type: string } | undefined;

type Unnumbered = Omit<AtifStep, 'step_id'>;
type Call = NonNullable<AtifStep['tool_calls']>[number];

interface Answer {
  callId?: string;
  isError?: boolean;
  content: ContentPart[];
}

/** Each of a run's steps is one agent step, after a system or user step for each message that is new in its prompt. */
export function trajectoryOf(run: Run, recording: Recording, place: PlacePicture): Trajectory {
  const writer = new StepWriter(run, place);
  const steps = stepsOf(recording.events);
  const promptOf = (step: Step | undefined): Prompt | undefined => step?.request && recording.prompt(step.request);
  const tools = new Map<string, ToolDefinition>();
  let prompt = promptOf(steps[0]);
  let news = prompt?.messages ?? [];
  if (!news.some(({ role }) => role === 'user'))
    news = [...news, { role: 'user', parts: [{ type: 'text', text: run.instruction }] }];
  writer.hear(news, steps[0]?.start ?? 0, []);
  for (const step of steps) {
    for (const tool of prompt?.tools ?? []) tools.set(tool.name, tool);
    const next = steps[step.number];
    const before = prompt?.messages ?? [];
    prompt = promptOf(next);
    news = newSince(before, prompt?.messages ?? []);
    const answers = answersTo(step, news);
    writer.act(step, answers);
    if (next) writer.hear(news, next.start, answers);
  }

  const used = steps.flatMap(({ response }) => response?.reply?.usage ?? []);
  const total = (key: 'input' | 'output'): number | undefined =>
    used.length > 0 ? used.reduce((sum, usage) => sum + usage[key], 0) : undefined;
  const name = driverOf(run);
  const { id, task, surface, instruction, checks, exit, claim, problem, outcome, silent, primary } = run;
  const ours: LabExtra = {
    ...{ task, surface, instruction, checks, exit, problem },
    duration_ms: run.durationMs,
    claim: claim && { kind: claim.kind, text: claim.text },
    findings: run.findings.map(({ pattern, step, message }) => ({ pattern, step, message })),
    started_at: writer.timeAt(ofType(recording.events, 'agent.start')[0]?.t ?? 0),
  };
  return {
    schema_version: VERSION,
    session_id: id,
    agent: {
      name,
      version: run.agent?.git?.commit ?? run.versions[name] ?? 'unknown',
      model_name: steps.find(({ request }) => request?.model)?.request?.model,
      tool_definitions: tools.size > 0 ? [...tools.values()].map(definitionOf) : undefined,
    },
    steps: writer.steps.map((step, at) => ({ step_id: at + 1, ...step })),
    notes: 'Written by Failure Lab. Its verdict, and what reached the screen in each step, are in extra.failure_lab.',
    final_metrics: {
      total_prompt_tokens: total('input'),
      total_completion_tokens: total('output'),
      total_steps: writer.steps.length,
    },
    extra: { failure_lab: { ...ours, outcome, silent, primary, warnings: run.warnings, versions: run.versions } },
  };
}

class StepWriter {
  readonly steps: Unnumbered[] = [];
  private readonly run: Run;
  private readonly place: PlacePicture;
  private readonly callIds = new Set<string>();
  private readonly systemMessages = new Set<string>();

  constructor(run: Run, place: PlacePicture) {
    this.run = run;
    this.place = place;
  }

  /** Undefined for a run whose log had no clock. */
  timeAt(t: number): string | undefined {
    const { converted, durationMs, createdAt } = this.run;
    return converted && durationMs === 0 ? undefined : new Date(Date.parse(createdAt) + t).toISOString();
  }

  /** `answers` have been written as the last step's observation, and are not said again. */
  hear(messages: Message[], t: number, answers: Answer[]): void {
    const told = new Set(answers.flatMap(({ content }) => content.map((part) => JSON.stringify(part))));
    for (const { role, parts } of messages) {
      const said = parts
        .filter((part) => part.type !== 'tool-call' && part.type !== 'tool-result')
        .filter((part) => !told.has(JSON.stringify(part)));
      if (said.length === 0 || (role === 'system' && !isNew(this.systemMessages, JSON.stringify(said)))) continue;
      const [timestamp, message] = [this.timeAt(t), this.contentOf(said)];
      if (role === 'assistant') this.steps.push({ timestamp, source: 'agent', message, is_copied_context: true });
      else this.steps.push({ timestamp, source: role === 'system' ? 'system' : 'user', message });
    }
  }

  act(step: Step, answers: Answer[]): void {
    const { request, response, actions } = step;
    const { text = '', reasoning, toolCalls = [], usage } = response?.reply ?? {};
    const made = toolCalls.length > 0 ? toolCalls : madeIn(step).map(({ call }) => call);
    const asked = made.length > 0 || request ? made : actions.map(callFor);
    const calls = asked.map((call, at) => this.callOf(call, `${step.number}_${at + 1}`));
    const results = answers.map(({ callId, isError, content }, at) => {
      const byOrder = callId === undefined || asked.every(({ id }) => id === undefined);
      const answered = byOrder ? at : asked.findIndex(({ id }) => id === callId);
      return {
        source_call_id: calls[answered]?.tool_call_id,
        content: this.contentOf(content),
        extra: isError ? { is_error: true } : undefined,
      };
    });
    const unanswered = request && !response?.reply;
    this.steps.push({
      timestamp: this.timeAt(step.start),
      source: 'agent',
      model_name: request?.model,
      message: text,
      reasoning_content: reasoning,
      tool_calls: calls.length > 0 ? calls : undefined,
      observation: results.length > 0 ? { results } : undefined,
      metrics: usage && { prompt_tokens: usage.input, completion_tokens: usage.output },
      llm_call_count: request ? 1 : 0,
      extra: {
        model_error: unanswered ? (response?.error ?? 'The model gave no reply.') : undefined,
        failure_lab: { step: step.number, location: step.after?.location, actions: actions.map(fieldsOf) },
      },
    });
  }

  /** ATIF wants an object of arguments, and ids that differ. A model may give neither. */
  private callOf({ id, name, arguments: written }: ToolCall, place: string): Call {
    const args = parseJson(written);
    return {
      tool_call_id: id && isNew(this.callIds, id) ? id : `lab_call_${place}`,
      function_name: name,
      arguments: isFields(args) ? args : {},
      extra: isFields(args) ? undefined : { written_arguments: written },
    };
  }

  private contentOf(parts: ContentPart[]): AtifContent {
    const written = parts.map((part) => {
      if (part.type === 'text') return part;
      const source = part.type === 'image' ? this.place(part) : undefined;
      if (source) return { type: 'image', source };
      return { type: 'text', text: `[${part.type === 'image' ? (part.url ?? 'image') : part.kind}]` };
    });
    const texts = written.flatMap((part) => ('text' in part ? (part.text ?? []) : []));
    return texts.length === written.length ? texts.join('\n') : written;
  }
}

/** A conversation grows after the model's last reply. A prompt that is written afresh differs from some message on. */
function newSince(before: Message[], after: Message[]): Message[] {
  const spoke = after.findLastIndex(({ role }) => role === 'assistant');
  if (spoke !== -1)
    return [...after.slice(0, spoke).filter(({ role }) => role === 'system'), ...after.slice(spoke + 1)];
  return after.slice(after.findIndex((message, at) => JSON.stringify(message) !== JSON.stringify(before[at])));
}

/** What the model was told of its calls, or failing that what the tools returned. */
function answersTo(step: Step, news: Message[]): Answer[] {
  const told = news.flatMap(({ parts }) => parts.filter((part) => part.type === 'tool-result'));
  if (told.length > 0) return told;
  const calls = new Map(madeIn(step).map(({ id, call }) => [id, call]));
  const own = step.response?.reply?.toolCalls ?? [];
  return ofType(step.events, 'tool.result').map(({ call, isError, content }) => {
    const id = calls.get(call)?.id;
    // An MCP call has an id of its own, which is not the model's.
    return { callId: own.length === 0 || own.some((each) => each.id === id) ? id : undefined, isError, content };
  });
}

function madeIn({ events }: Step): { id: number; call: ToolCall }[] {
  return ofType(events, 'tool.call');
}

/** Where no agent spoke, its gestures stand for its calls. */
function callFor(action: StepAction): ToolCall {
  const { type, text, ...rest } = fieldsOf(action);
  const key = { navigate: 'url', key: 'key' }[type] ?? 'text';
  return { name: type, arguments: JSON.stringify({ [key]: text, ...rest }) };
}

function fieldsOf({ type, text, point, to, delta, target }: StepAction): { type: string; [name: string]: unknown } {
  return { type, text, ...point, to, delta, target: target && { role: target.role, name: target.name } };
}

function definitionOf({ name, description, parameters, builtin }: ToolDefinition): Record<string, unknown> {
  return { type: 'function', function: { name, description, parameters }, builtin };
}

function isNew(seen: Set<string>, key: string): boolean {
  return !seen.has(key) && Boolean(seen.add(key));
}
