import type { ImportReport } from '../../core/importing.ts';

export interface ImportProgress extends ImportReport {
  running: boolean;
  /** Why it broke off as a whole, such as a full disk. */
  problem?: string;
}

/** A page makes up a `ticket` for each import. */
export interface ImportingCalls {
  /** Whether a place on the lab's machine, or a file that starts with these bytes, is for an importer. */
  isRecording(input: { path: string } | { base64: string }): boolean;
  /** Adds a piece to the end of a file that a browser holds. `name` may have folders, with `/` between them. */
  sendImport(input: { ticket: string; name: string; base64: string }): void;
  /** `sent` names files and folders that came by `sendImport`, and `paths` places on the lab's machine. */
  startImport(input: { ticket: string; sent: string[]; paths: string[] }): void;
  /** Its `files` leave out the first `from`. It waits a moment for news. */
  importProgress(input: { ticket: string; from: number }): ImportProgress;
  /** What has arrived stays. */
  stopImport(input: { ticket: string }): void;
}
