import { formatSize } from './file-size.ts';
import { describeRedaction, type RedactionReport, type ReportSection } from './redaction.ts';

/** The most that GitHub lets an issue attach. */
export const DEFAULT_MAX_BYTES = 25e6;

/** A file that has been made, and not yet handed over. */
export interface ExportSummary {
  /** The format's name. */
  format: string;
  /** The file's name, without its folder. */
  name: string;
  bytes: number;
  /** The run that it tells of, and the campaign if one was named. */
  run: string;
  campaign: string | null;
  redaction: RedactionReport;
  /** What was dropped to fit, or could not be done. */
  notes: string[];
}

/** An export's messages give the CLI's flag in brackets, for which the app has a field. */
export function withoutFlags(message: string): string {
  return message.replace(/ \(--(?:secret|no-pixels|max-size)(?: [\w.]+)?\)/g, '');
}

/** What the user is shown before the file is written, in the CLI and the app alike. */
export function describeExport({ name, bytes, redaction, notes }: ExportSummary): ReportSection[] {
  return [...describeRedaction(redaction), { title: 'File', lines: [`${name}, ${formatSize(bytes)}`, ...notes] }];
}
