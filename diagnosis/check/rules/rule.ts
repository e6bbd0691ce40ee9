import type { RuleInfo } from '../../../core/defects.ts';
import type { Program, PromptFile } from '../program/program.ts';
import type { Node } from '../syntax/node.ts';

export interface Rule extends RuleInfo {
  find(program: Program): Warning[];
}

export interface Warning {
  at: Node | Passage;
  message: string;
  related?: Node[];
}

/** A stretch of a prompt. */
export interface Passage {
  file: PromptFile;
  start: number;
  end: number;
}

/** A short quotation of code, for a message. */
export function code(node: Node): string {
  const text = node.source.replace(/\s+/g, ' ');
  return `\`${text.length > 50 ? `${text.slice(0, 49)}…` : text}\``;
}
