import type { Manual } from '../manual.ts';
import type { Verb } from '../verbs.ts';

/** What a reply in an unknown format is read against. */
export interface Teaching {
  manual: Manual;
  /** By its name, its lesson, and what it was seen to do. */
  meaningOf: (name: string) => Verb;
  /** What the screen got in this step, if any text. */
  typed?: string;
}

/** Labels and fields for the model's own musings. They are taught as commands are, and ask for nothing. */
export const MUSING =
  /^(thoughts?|think(ing)?|reason(ing)?|why|because|rationale|plan|notes?|memo(ry)?|observ(e|ation)|see|seen|goal|comment)$/i;
