import { z } from 'zod';
import { counted } from './counted.ts';

export const secretKindSchema = z.enum(['named', 'password', 'credential', 'token']);
export type SecretKind = z.infer<typeof secretKindSchema>;

/** What staging an export took out, and what it left in. It never holds a secret, nor its length. */
export const redactionReportSchema = z.object({
  secrets: z.array(
    z.object({
      name: z.string(),
      kind: secretKindSchema,
      /** How it was known for a secret, such as "typed into textbox 'Password'". */
      origin: z.string(),
      /** Where it was replaced, and how often. */
      places: z.record(z.string(), z.number()),
      /** A replay has to be given it again. */
      needed: z.boolean(),
    }),
  ),
  /** How often the home folder was shortened to `~`. */
  homePaths: z.number(),
  /** Null where pixels were left out. */
  pixels: z
    .object({ videos: z.number(), maskedVideos: z.number(), pictures: z.number(), maskedPictures: z.number() })
    .nullable(),
  leftOut: z.array(z.object({ what: z.string(), why: z.string() })),
  /** How many of each thing the export still holds. */
  kept: z.object({ runs: z.number(), prompts: z.number(), taskFiles: z.number(), labels: z.number() }),
  warnings: z.array(z.string()),
});
export type RedactionReport = z.infer<typeof redactionReportSchema>;

export interface ReportSection {
  title: string;
  lines: string[];
}

/** The report in words, for the CLI and the app alike. Sections with nothing to say are left out. */
export function describeRedaction(report: RedactionReport): ReportSection[] {
  const { leftOut, kept, pixels } = report;
  return [
    { title: 'Left out', lines: leftOut.map(({ what, why }) => `${what}: ${why}`) },
    {
      title: 'Remains',
      lines: [
        `${counted(kept.runs, 'run')}, ${counted(kept.taskFiles, 'task file')} and ${counted(kept.labels, 'label')}.`,
        ...(pixels ? ['Pixels can still leak a secret.'] : []),
      ],
    },
    { title: 'Warnings', lines: report.warnings },
  ].filter(({ lines }) => lines.length > 0);
}
