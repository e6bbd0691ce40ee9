import type { ExportSummary } from '../../core/export.ts';

export interface FormatChoice {
  name: string;
  title: string;
  about: string;
  /** With the dot, the usual one first. */
  extensions: string[];
  textOnly: boolean;
  fitsSize: boolean;
  /** Why this run or campaign cannot have it. */
  refusal?: string;
}

export interface ExportSetup {
  format: string;
  /** One to a line, as `--secret` takes them. */
  secrets: string;
  pixels: boolean;
  /** As typed. Empty for the usual. */
  maxSize: string;
}

/** A page makes up a `ticket` for each dialog. The server keeps one file for it, until it is discarded. */
export interface ExportingCalls {
  /** `id` is a run's or a campaign's. */
  exportFormats(input: { id: string }): FormatChoice[];
  /** Stops what the ticket was making, and replaces what it had. */
  prepareExport(input: { ticket: string; id: string; setup: ExportSetup }): ExportSummary;
  /** The next piece of the file. */
  readExport(input: { ticket: string; offset: number }): { base64: string };
  saveExport(input: { ticket: string; file: string }): void;
  discardExport(input: { ticket: string }): void;
}
