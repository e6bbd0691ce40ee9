import type { Recording } from '../../core/recording.ts';
import type { Result } from '../../core/run.ts';
import type { Lab } from '../store/lab.ts';
import type { Source } from './source.ts';

export interface ImportContext {
  lab: Lab;
  signal: AbortSignal;
  /** Works out what a run came to, for formats that hold no result of ours. */
  conclude(this: void, recording: Recording): Result;
}

/** What one file or folder brought. */
export interface Arrival {
  runs: string[];
  campaigns?: string[];
  /** The run that it is about, where the others are only minimised from that. */
  about?: string;
  /** The lab had all of it already, and nothing was written. */
  again: boolean;
  /** What the user should know of it. */
  notes?: string[];
}

export interface Importer {
  /** Such as `a browser-use history`. */
  what: string;
  /** By content, and cheaply. An `InputError` says why the source cannot be of any format. */
  recognises(source: Source): boolean | Promise<boolean>;
  /** All or nothing. An `InputError` gives the cause and the fix; the caller puts the source's name before it. */
  bring(source: Source, context: ImportContext): Promise<Arrival>;
}
