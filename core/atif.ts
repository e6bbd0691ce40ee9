// The Agent Trajectory Interchange Format, as far as the lab reads and writes it.
import { z } from 'zod';
import { checkResultSchema } from './oracle.ts';
import { resultSchema } from './run.ts';
import { surfaceSchema } from './ui.ts';

const words = z.string().nullish();
const fields = z.record(z.string(), z.unknown());

const contentSchema = z.union([
  z.string(),
  z.array(z.object({ type: z.string(), text: words, source: z.object({ path: z.string() }).nullish() })),
]);
export type AtifContent = z.infer<typeof contentSchema>;

const stepSchema = z.object({
  step_id: z.number(),
  timestamp: z
    .string()
    .regex(/^(\d{4}-\d\d-\d\d|$)/, 'a time should be in ISO 8601, such as 2026-01-31T09:00:00Z')
    .nullish(),
  source: z.enum(['system', 'user', 'agent']),
  model_name: words,
  message: contentSchema.nullish(),
  reasoning_content: words,
  tool_calls: z
    .array(
      z.object({
        tool_call_id: z.string(),
        function_name: z.string(),
        arguments: z.unknown(),
        extra: fields.nullish(),
      }),
    )
    .nullish(),
  observation: z
    .object({
      results: z.array(
        z.object({
          source_call_id: words,
          content: contentSchema.nullish(),
          subagent_trajectory_ref: z.array(z.unknown()).nullish(),
          extra: fields.nullish(),
        }),
      ),
    })
    .nullish(),
  metrics: z.object({ prompt_tokens: z.number().nullish(), completion_tokens: z.number().nullish() }).nullish(),
  /** 0 for a step that asked no model. */
  llm_call_count: z.number().nullish(),
  /** It repeats a step of an earlier file. */
  is_copied_context: z.boolean().nullish(),
  extra: fields.nullish(),
});
export type AtifStep = z.infer<typeof stepSchema>;

export const trajectorySchema = z.object({
  schema_version: words,
  session_id: words,
  agent: z.object({ name: z.string(), version: words, model_name: words, tool_definitions: z.array(fields).nullish() }),
  steps: z.array(stepSchema).min(1, 'there are none'),
  notes: words,
  final_metrics: fields.nullish(),
  continued_trajectory_ref: words,
  extra: fields.nullish(),
});
export type Trajectory = z.infer<typeof trajectorySchema>;

/** What ATIF has no field for. The lab writes it as `extra.failure_lab`, beside more that it does not read back. */
export const labExtraSchema = z.object({
  task: z.string(),
  surface: surfaceSchema,
  instruction: z.string(),
  duration_ms: z.number(),
  checks: z.array(checkResultSchema),
  exit: resultSchema.shape.exit,
  claim: z.object({ kind: z.string(), text: z.string() }).nullable(),
  problem: z.string().nullable(),
  findings: z.array(z.object({ pattern: z.string(), step: z.number(), message: z.string() })).optional(),
  started_at: z.string().optional(),
});
export type LabExtra = z.infer<typeof labExtraSchema>;
