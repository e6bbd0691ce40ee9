import { z } from 'zod';
import { minimizeReportSchema } from './minimize/report.ts';
import { FORMAT_VERSION, ownerSchema } from './run.ts';
import { stressReportSchema } from './stress/report.ts';
import { triageReportSchema } from './triage/report.ts';

export const progressSchema = z.object({
  /** What is being done, in words. */
  doing: z.string(),
  /** The runs that have ended. */
  done: z.number(),
  /** The most that there will be, where that is known. */
  total: z.number().nullable(),
});
export type Progress = z.infer<typeof progressSchema>;

const common = {
  format: z.literal(FORMAT_VERSION),
  id: z.string(),
  createdAt: z.iso.datetime(),
  /** The run that it is about. */
  source: z.string(),
  owner: ownerSchema,
  /** The ids of the campaigns that it has begun, in order. */
  campaigns: z.array(z.string()),
  progress: progressSchema,
  /** One that has ended with no report has a `problem`. */
  ended: z.boolean(),
  problem: z.string().optional(),
};

/** The stored record of one triage, stress sweep or minimisation. */
export const investigationSchema = z.discriminatedUnion('kind', [
  z.object({ ...common, kind: z.literal('triage'), report: triageReportSchema.optional() }),
  z.object({ ...common, kind: z.literal('stress'), report: stressReportSchema.optional() }),
  z.object({ ...common, kind: z.literal('minimize'), report: minimizeReportSchema.optional() }),
]);
export type Investigation = z.infer<typeof investigationSchema>;
export type InvestigationKind = Investigation['kind'];
export type ReportOf<K extends InvestigationKind> = Exclude<Extract<Investigation, { kind: K }>['report'], undefined>;

export const INVESTIGATION_NAMES: Record<InvestigationKind, string> = {
  triage: 'Triage',
  stress: 'Stress sweep',
  minimize: 'Minimisation',
};
