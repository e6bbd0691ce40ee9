// What `faillab check` finds in an agent's source.
import type { PatternId } from './taxonomy.ts';

export interface Place {
  /** From the folder that was checked, with forward slashes. */
  file: string;
  /** From 1. A column counts UTF-16 code units, and `endColumn` is the first one past the code. */
  line: number;
  column: number;
  endLine: number;
  endColumn: number;
  /** The function that it is in, if that has a name. */
  function?: string;
}

export interface Defect extends Place {
  rule: string;
  pattern: PatternId;
  /** What goes wrong here. */
  message: string;
  /** What must hold, and that the code does not see to. */
  contract: string;
  /** The kind of guard to add. */
  missingGuard: string;
  /** The rule's other warnings nearby, which this one stands for. */
  also: Place[];
  /** Other code that is part of it, such as the call that reaches the screen. */
  related: Place[];
  /** The names of the actions and tools whose code it is in. */
  tools: string[];
}

export interface RuleInfo {
  id: string;
  pattern: PatternId;
  contract: string;
  missingGuard: string;
  /** A few lines with the defect, and the same with its guard. */
  example: { language: 'python' | 'typescript' | 'prompt'; defect: string; guard: string };
}
