// The result of checking a file or a folder, as the CLI and the app give it.
import { counted } from './counted.ts';
import type { Defect, Place } from './defects.ts';

export interface Frame {
  /** The number of its first line. */
  first: number;
  lines: string[];
}

export interface FoundDefect extends Defect {
  /** The same after lines have moved. */
  fingerprint: string;
  frame: Frame;
  /** Why it can explain the run that it was checked against. */
  because?: string[];
}

export interface Omission {
  file: string;
  reason: string;
}

export interface Suppression extends Place {
  rule: string;
  reason: string;
}

export interface SourceCheck {
  /** The absolute path that every `file` counts from: the folder that was named, or that of the file. */
  folder: string;
  defects: FoundDefect[];
  /** What should have been checked, and could not be. */
  skipped: Omission[];
  /** What is not the agent's own code. A folder stands for all that is in it. */
  excluded: Omission[];
  suppressed: Suppression[];
  warnings: string[];
  /** How many were checked, prompts included. */
  files: number;
  lines: number;
  /** How many warnings the baseline hid, and how many of its own are no longer found. */
  baseline?: { known: number; gone: number };
  run?: { id: string; finding: string | null; explaining: number };
}

export interface FrameLine {
  number: number;
  /** The line, cut round the defect's code. */
  parts: [before: string, marked: string, after: string];
}

const WIDEST = 160;

/** Less the indent that the lines share, and cut to a width that can be read. */
export function frameLines({ frame, line, column, endLine, endColumn }: FoundDefect): FrameLine[] {
  const indent = Math.min(...frame.lines.map((text) => text.search(/\S/)).filter((at) => at >= 0), WIDEST);
  return frame.lines.map((text, index) => {
    const number = frame.first + index;
    const from = number === line ? column - 1 : text.length;
    const to = number === line && endLine === line ? endColumn - 1 : text.length;
    const before = text.slice(indent, from);
    const lead = number === line && before.length > WIDEST / 2 ? `…${before.slice(-WIDEST / 2)}` : cut(before, WIDEST);
    return { number, parts: [lead, cut(text.slice(from, to), WIDEST), cut(text.slice(to), WIDEST / 2)] };
  });
}

function cut(text: string, most: number): string {
  return text.length > most ? `${text.slice(0, most - 1)}…` : text;
}

export function summaryOf({ defects, files, lines, skipped, suppressed, baseline }: SourceCheck): string {
  const found = defects.length > 0 ? counted(defects.length, 'defect') : 'No defects';
  return [
    files > 0
      ? `${found} in ${counted(files, 'file')} (${counted(lines, 'line')}).`
      : 'No Python, JavaScript, TypeScript or prompt was checked.',
    skipped.length > 0 && `${skipped.length} skipped.`,
    suppressed.length > 0 && `${counted(suppressed.length, 'warning')} suppressed.`,
    baseline && `${counted(baseline.known, 'warning')} in the baseline.`,
    baseline?.gone && `${baseline.gone} more of its entries no longer found: --update-baseline removes them.`,
  ]
    .filter(Boolean)
    .join(' ');
}

/** What to say where no defect fits the run. */
export function noneExplains({ finding }: { finding: string | null }): string {
  return finding === null
    ? 'The run has no finding, and no stack trace that leads to a defect.'
    : "No defect has the run's pattern or is where its stack trace ends.";
}
