// The stack traces that Python and Node print.
import { stripVTControlCharacters } from 'node:util';

export interface StackFrame {
  /** With forward slashes. */
  path: string;
  line: number;
  /** Its last name, without its class. */
  function?: string;
}

const PYTHON = /^[\s|]*File "(?<path>[^"]+)", line (?<line>\d+)(?:, in (?<name>\S+))?/;
const NODE =
  /^\s*at (?:async )?(?:(?:new )?(?<name>[^\s(]+)(?: \[as \S+\])? \()?(?<path>.+?):(?<line>\d+):\d+\)?(?: \{)?\s*$/;
const LONGEST_LINE = 1000;
const MOST_TRACES = 50;

/** The last traces in some output, each with its innermost frame first. */
export function tracesIn(output: string): StackFrame[][] {
  const traces: StackFrame[][] = [];
  let open: StackFrame[] | undefined;
  for (const raw of output.split('\n')) {
    const text = stripVTControlCharacters(raw.slice(0, LONGEST_LINE));
    const python = PYTHON.exec(text);
    const { path, line, name } = (python ?? NODE.exec(text))?.groups ?? {};
    if (path === undefined) {
      // Between its frames, a trace has only indented lines.
      if (!/^\s/.test(text)) open = undefined;
      continue;
    }
    if (!open) traces.push((open = []));
    const frame = { path: filePath(path), line: Number(line), function: name?.split('.').at(-1) };
    if (python) open.unshift(frame);
    else open.push(frame);
  }
  return traces.slice(-MOST_TRACES);
}

function filePath(written: string): string {
  if (!written.startsWith('file://')) return written.replaceAll('\\', '/').replace(/^\.\//, '');
  const path = written.replace(/^file:\/\/(\/(?=\w:))?/, '');
  try {
    return decodeURIComponent(path);
  } catch {
    return path;
  }
}
