import { z } from 'zod';
import { counted } from './counted.ts';
import { HOME_PLACEHOLDER, neededVariables, placeholderOf } from './secrets.ts';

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
  /** How often the home folder was replaced. */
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

const LISTED = 15;

/** The report in words, for the CLI and the app alike. Sections with nothing to say are left out. */
export function describeRedaction(report: RedactionReport): ReportSection[] {
  const variables = neededVariables(report.secrets);
  return [
    { title: 'Redacted', lines: redacted(report) },
    { title: 'Left out', lines: abridged(report.leftOut.map(({ what, why }) => `${what}: ${why}`)) },
    { title: 'Remains', lines: remains(report) },
    { title: 'A replay needs', lines: variables.length > 0 ? [variables.join(', ')] : [] },
    { title: 'Warnings', lines: report.warnings },
  ].filter(({ lines }) => lines.length > 0);
}

function redacted({ secrets, homePaths, pixels }: RedactionReport): string[] {
  const lines = abridged(
    secrets.map(({ name, origin, places }) => {
      const where = Object.entries(places).map(([place, count]) => `${place} (${count})`);
      return `${placeholderOf(name)}, ${origin}${where.length > 0 ? `: in ${where.join(', ')}` : ''}`;
    }),
  );
  if (lines.length === 0) lines.push('No secret was found.');
  if (homePaths > 0) lines.push(`${HOME_PLACEHOLDER}, your home folder: in ${counted(homePaths, 'path')}`);
  if (pixels && pixels.maskedVideos + pixels.maskedPictures > 0)
    lines.push(`Masks: in ${media(pixels.maskedVideos, pixels.maskedPictures)}`);
  return lines;
}

function remains({ kept, pixels }: RedactionReport): string[] {
  const things = [
    kept.prompts > 0 && `${counted(kept.prompts, 'prompt')} with the replies`,
    kept.taskFiles > 0 && `${counted(kept.taskFiles, 'file')} of the task`,
    kept.labels > 0 && `${counted(kept.labels, 'label')} with the annotators' names`,
  ].filter(Boolean);
  return [
    `${[`What was shown, typed, sent and printed in ${counted(kept.runs, 'run')}`, ...things].join('; ')}.`,
    'Names, e-mail addresses and other personal data, and any secret that was not named, reached no password field and has no known shape.',
    ...(pixels && pixels.videos + pixels.pictures > 0
      ? [
          `${media(pixels.videos, pixels.pictures)}. Pixels can still leak a secret: a mask covers only where the UI tree showed one, and not a canvas, an image or a keyboard on the screen. Look at them, or leave them out (--no-pixels).`,
        ]
      : []),
  ];
}

function media(videos: number, pictures: number): string {
  return [videos > 0 && counted(videos, 'video'), pictures > 0 && counted(pictures, 'picture')]
    .filter(Boolean)
    .join(' and ');
}

function abridged(lines: string[]): string[] {
  return lines.length > LISTED + 1 ? [...lines.slice(0, LISTED), `and ${lines.length - LISTED} more`] : lines;
}
