import type { SourceCheck } from '../../core/source-check.ts';

export interface CheckingCalls {
  /** Where the run's agent is. Null if it has none, or came from elsewhere: only the user may then name a folder. */
  agentFolder(input: { run: string }): string | null;
  /** The defects of a file or folder, with those first that can explain the run. */
  checkSource(input: { run: string; path: string }): SourceCheck;
}
