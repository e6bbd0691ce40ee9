import path from 'node:path';
import { z } from 'zod';
import {
  labExtraSchema,
  trajectorySchema,
  type AtifContent,
  type AtifStep,
  type LabExtra,
  type Trajectory,
} from '../../core/atif.ts';
import { counted } from '../../core/counted.ts';
import { InputError } from '../../core/errors.ts';
import { isFields } from '../../core/json.ts';
import { textOf, type ContentPart, type Message, type ToolDefinition } from '../../core/model.ts';
import type { SurfaceKind } from '../../core/ui.ts';
import { visible } from '../../core/visible.ts';
import { convert, nameOf, type Setting } from './convert/convert.ts';
import { textParts, type Draft } from './convert/draft.ts';
import { inlinePicture, pictureWithin } from './convert/pictures.ts';
import { readScore } from './convert/score.ts';
import { jsonHead, parseDocument, readText, shaped } from './convert/text.ts';
import type { Importer } from './importer.ts';

const WHAT = 'an ATIF trajectory';
const UNTIMED_STEP_MS = 1000;
/** With sorted keys the version comes late, and may be past the start of the file. */
const SIGNS =
  /"schema_version"\s*:\s*"ATIF|"step_id"\s*:[^]*"source"\s*:\s*"(system|user|agent)"|^\{\s*"agent"\s*:[^]*"tool_definitions"\s*:/;

export const atif: Importer = {
  what: WHAT,
  recognises: (source) => SIGNS.test(jsonHead(source)),
  bring(source, context) {
    const written = parseDocument(readText(source.path));
    const version = isFields(written) ? written.schema_version : undefined;
    if (typeof version === 'string' && !version.startsWith('ATIF-v1.'))
      throw new InputError(`It is ${visible(version.slice(0, 40))}, and this Failure Lab reads ATIF 1. Update it.`);
    const trajectory = shaped(trajectorySchema, written, WHAT);
    // Harbor keeps a trial's log in agent/, and its verdict in verifier/.
    const trial = /^(.*)[/\\]agent[/\\]trajectory\.json$/.exec(source.path)?.[1];
    const reward = trial === undefined ? undefined : readScore(trial, 'verifier/reward.txt');
    const noPictures = 'no screenshot came with the trajectory';
    const write = (draft: Draft): Setting => new Writer(trajectory, source.path, draft).write(reward);
    return convert(
      source,
      { kind: 'atif', what: WHAT, content: [trajectory, reward ?? null], noPictures, write },
      context,
    );
  },
};

class Writer {
  private readonly trajectory: Trajectory;
  private readonly file: string;
  private readonly draft: Draft;
  private readonly tools: ToolDefinition[];
  private readonly lost: string[] = [];
  /** What the model has been told since it last spoke. */
  private news: Message[] = [];

  constructor(trajectory: Trajectory, file: string, draft: Draft) {
    this.trajectory = trajectory;
    this.file = file;
    this.draft = draft;
    this.tools = (trajectory.agent.tool_definitions ?? []).flatMap((tool) => toolOf(tool) ?? []);
  }

  write(reward: number | undefined): Setting {
    const { trajectory, draft } = this;
    const { steps, agent, continued_trajectory_ref: sequel } = trajectory;
    const ours = labExtraSchema.safeParse(trajectory.extra?.failure_lab).data;
    const stamps = steps.map(({ timestamp }) => timeOf(timestamp));
    const startedAt = timeOf(ours?.started_at) ?? stamps.find((stamp) => stamp !== undefined);
    let t = -1;
    steps.forEach((step, at) => {
      const stamp = stamps[at];
      const gap = stamp === undefined && step.source === 'agent' ? UNTIMED_STEP_MS : 1;
      t = Math.max(t + gap, (stamp ?? 0) - (startedAt ?? 0));
      if (step.source === 'agent' && !step.is_copied_context) this.act(step, t);
      else this.hear(step, t);
    });

    if (ours) this.endAsRecorded(ours, Math.max(t, ours.duration_ms));
    else draft.exit(t, 'end');
    if (reward !== undefined && !ours?.checks.length) draft.score(draft.end, "Harbor's verifier", reward);
    else if (!ours?.checks.length) draft.missing('oracle', 'the trajectory holds no verdict');
    draft.missing('whole prompts', 'each step shows what the trajectory adds since the step before');
    if (sequel) draft.missing('later steps', `they are in ${sequel}, which imports as a run of its own`);
    const delegated = steps
      .flatMap((step) => step.observation?.results ?? [])
      .flatMap((each) => each.subagent_trajectory_ref ?? []);
    if (delegated.length > 0)
      draft.missing("subagents' steps", `the trajectory refers to ${counted(delegated.length, 'other')}`);
    draft.missingPictures(this.lost, "in the trajectory's folder");

    const asked = steps.find(({ source }) => source === 'user')?.message;
    return {
      // Harbor names a trial TASK__SUFFIX.
      task: ours?.task ?? nameOf(this.file).replace(/__\w{7}$|\.(atif|trajectory)$/, ''),
      surface: ours?.surface ?? surfaceOf(steps),
      instruction: ours?.instruction ?? (typeof asked === 'string' ? asked : asked?.map(({ text }) => text).join('\n')),
      agent: agent.name,
      startedAt,
      versions: { [agent.name]: agent.version, model: agent.model_name, format: trajectory.schema_version },
    };
  }

  private hear({ source, message, observation }: AtifStep, t: number): void {
    this.news.push({ role: source === 'agent' ? 'assistant' : source, parts: this.partsOf(message, t) });
    for (const { content } of observation?.results ?? [])
      this.news.push({ role: 'tool', parts: this.partsOf(content, t) });
  }

  private act(step: AtifStep, t: number): void {
    const { draft, tools } = this;
    const { metrics, extra } = step;
    const calls = (step.tool_calls ?? []).map((call) => {
      const written = call.extra?.written_arguments ?? call.arguments ?? {};
      const args = typeof written === 'string' ? written : JSON.stringify(written);
      return { id: call.tool_call_id, name: call.function_name, arguments: args };
    });
    const text = textOf(this.partsOf(step.message, t));
    if (step.llm_call_count !== 0) {
      const usage = metrics ? { input: metrics.prompt_tokens ?? 0, output: metrics.completion_tokens ?? 0 } : undefined;
      const reply = { text, reasoning: step.reasoning_content ?? undefined, toolCalls: calls, usage };
      const model = step.model_name ?? this.trajectory.agent.model_name ?? undefined;
      const answer = typeof extra?.model_error === 'string' ? { error: extra.model_error } : { reply };
      draft.modelCall({ from: t, to: t, model, shown: this.news, tools, ...answer });
      this.news = [];
    } else if (text) draft.emit(t, { type: 'agent.note', text });

    const made = new Map(calls.map((call) => [call.id, draft.toolCall(t, call)]));
    // Just after the step's start, so that the step opens on the screen that it met.
    const after = t + 0.5;
    for (const result of step.observation?.results ?? []) {
      const content = this.partsOf(result.content, t + 1);
      const call = made.get(result.source_call_id ?? (calls.length === 1 ? calls[0]?.id : undefined) ?? '');
      const isError = result.extra?.is_error === true;
      if (call !== undefined) draft.toolResult(after, call, isError, content);
      else draft.emit(after, { type: 'agent.observation', command: 'observation', durationMs: 0, isError, content });
      this.news.push({ role: 'tool', parts: content });
    }
  }

  private endAsRecorded({ exit, checks, claim, problem, findings: [finding] = [] }: LabExtra, t: number): void {
    const { draft } = this;
    if (finding) {
      const found = `the lab that wrote this found ${finding.pattern} at step ${finding.step}: ${finding.message}`;
      draft.missing('evidence of a finding', found);
    }
    if (claim?.kind === 'success' || claim?.kind === 'failure')
      draft.emit(t, { type: 'agent.claim', success: claim.kind === 'success', text: claim.text });
    if (exit) draft.emit(t, { type: 'agent.exit', ...exit });
    if (checks.length > 0) draft.emit(t, { type: 'oracle', passed: checks.every(({ ok }) => ok), checks });
    if (problem !== null) draft.emit(t, { type: 'lab.fault', message: problem });
  }

  private partsOf(content: AtifContent | null | undefined, t: number): ContentPart[] {
    if (!Array.isArray(content)) return textParts(content);
    return content.flatMap(({ type, text, source }): ContentPart[] => {
      if (type === 'text') return textParts(text);
      if (type !== 'image' || !source) return [{ type: 'other', kind: type }];
      if (/^https?:/i.test(source.path)) return [{ type: 'image', url: source.path }];
      const picture = source.path.startsWith('data:')
        ? inlinePicture(source.path)
        : pictureWithin(path.dirname(this.file), ...endingsOf(source.path));
      if (!picture) this.lost.push(source.path.slice(0, 100));
      return [picture ? this.draft.screenshot(t, picture) : { type: 'other', kind: 'a screenshot that is missing' }];
    });
  }
}

/** A path that was absolute in the agent's container may end as one in the trajectory's folder does. */
function endingsOf(named: string): string[] {
  const parts = named.split(/[/\\]/);
  return path.win32.isAbsolute(named) ? parts.map((_, at) => parts.slice(at).join('/')).slice(-8) : [named];
}

/** One with no zone is read as UTC. */
function timeOf(written: string | null | undefined): number | undefined {
  const time = Date.parse(/(Z|:\d\d(\.\d+)?[+-][\d:]+)$/i.test(written ?? '') ? (written ?? '') : `${written}Z`);
  return written && !Number.isNaN(time) ? time : undefined;
}

const toolSchema = z.object({
  name: z.string(),
  description: z.string().optional(),
  parameters: z.unknown().optional(),
});

function toolOf(written: Record<string, unknown>): ToolDefinition | undefined {
  return toolSchema.safeParse(written.function ?? written).data;
}

/** ATIF does not say, so the tools' names must. A terminal counts as a desktop. */
function surfaceOf(steps: AtifStep[]): SurfaceKind {
  const names = steps
    .flatMap((step) => step.tool_calls ?? [])
    .map((call) => call.function_name)
    .join(' ');
  if (/browser|playwright|navigate|go_?to|url/i.test(names)) return 'web';
  return /(^|[\s_])(tap|swipe|adb|android|mobile)/i.test(names) ? 'mobile' : 'desktop';
}
