import type { Fields } from '../../../core/json.ts';
import type { Passage } from '../passages.ts';
import type { Space } from '../points.ts';
import type { Verb } from '../verbs.ts';

/** A call as it was written. */
export interface Written {
  name: string;
  args: Fields;
  /** The name of the text form that it is in. Absent for a tool call and for JSON, so set only where no JSON is due. */
  form?: string;
  /** What is wrong with its syntax, as a clause. The arguments are then a best guess. */
  broken?: string;
  /** Where the form gives a name a meaning of its own. */
  verb?: Verb;
  space?: Space;
}

/** A way to write calls that shapes the whole reply. It finds none in a reply of any other form. */
export type ReplyForm = (text: string) => Written[];

/** A way to write a command, wherever in a reply it stands. */
export type CommandForm = (passage: Passage) => Written[];
