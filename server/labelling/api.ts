import type { Entry } from '../../core/labels/entry.ts';
import type { Exported, ExportFormat } from '../../replay/labelling/export.ts';
import type { Imported } from '../../replay/labelling/import.ts';
import type { LabAgreement } from '../../replay/labelling/lab-agreement.ts';

export type { ExportFormat, Imported, LabAgreement };

export interface LabelQuery {
  /** Who is reading. Empty for someone who has given no name. */
  annotator: string;
  /** Withhold others' labels on every run that the reader has not labelled, and not only in blind studies. */
  blind: boolean;
  /** Leave out the other runs' entries. */
  run?: string;
}

export interface LabellingCalls {
  labelEntries(query: LabelQuery): { entries: Entry[]; problems: string[] };
  /** Answers once they are on disk. An entry that is sent twice is stored once. */
  saveLabelEntries(input: { entries: Entry[] }): void;
  labelAgreement(input: { study?: string }): LabAgreement;
  importLabels(input: { name: string; base64: string; dryRun: boolean }): Imported;
  exportLabels(input: { format: ExportFormat; study?: string }): Exported;
}

export type LabellingTopic = 'labels';
