import type { Prompt } from '../../core/model.ts';
import type { StepReading } from '../../core/step-reading.ts';
import type { Change, Library } from '../api.ts';

export interface ViewingCalls {
  /** What has changed since a version that this gave before. With none, or one from another launch, everything. */
  libraryChanges(input: { since?: IndexVersion }): LibraryChanges;
  /** What some of a run's steps meant to do. `from` is a step's number. */
  stepReadings(input: { run: string; from: number; count: number }): StepReading[];
  /** A prompt whose messages before the model's last turn may be left out. */
  promptEnd(input: { blob: string }): Prompt;
  /** Moves runs, and campaigns with their runs, to the lab's trash: all of them or none. */
  moveToTrash(input: Change): Deletion;
  /** Newest first. */
  trash(): Deletion[];
  restoreFromTrash(input: { deletion: string }): void;
  /** Removes these deletions for good. */
  emptyTrash(input: { deletions: string[] }): void;
}

export type ViewingTopic = 'trash';

export interface IndexVersion {
  launch: string;
  revision: number;
}

/** `open` and `problems` are always whole. */
export interface LibraryChanges extends Library {
  version: IndexVersion;
  /** What is no longer listed. Null where `runs` and `campaigns` are all that there is. */
  removed: Change | null;
}

/** What was deleted in one go, and is restored in one go. */
export interface Deletion {
  id: string;
  deletedAt: string;
  runs: string[];
  campaigns: string[];
  tasks: string[];
}
