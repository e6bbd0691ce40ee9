// Puts first the defects that can explain a run, and says why.
import path from 'node:path';
import type { Place } from '../../core/defects.ts';
import type { FoundDefect, SourceCheck } from '../../core/source-check.ts';
import { PATTERNS } from '../../core/taxonomy.ts';
import type { RunClues } from './run-clues.ts';
import type { StackFrame } from './stack-frames.ts';

const WEIGHTS = { raisedOnLine: 8, primary: 4, raisedInFunction: 3, tool: 3, onStack: 2, secondary: 2, caller: 1 };
/** Much innocent code is in the same tool, or further out on a stack. Such a clue adds to another, and is none alone. */
const SUPPORTING: Clue['kind'][] = ['tool', 'onStack', 'caller'];
const INSTALLED = /\/(node_modules|(site|dist)-packages|lib\/python[\d.]*)\/|^(node:|<)/i;

interface Clue {
  kind: keyof typeof WEIGHTS;
  text: string;
}

export function againstRun(check: SourceCheck, clues: RunClues): SourceCheck {
  const stackClue = stackReader(check.folder, clues.traces);
  const weighed = check.defects.map((defect) => {
    const found = [stackClue(defect), patternClue(defect, clues), toolClue(defect, clues)].flatMap(
      (clue) => clue ?? [],
    );
    if (found.every(({ kind }) => SUPPORTING.includes(kind))) return { defect, weight: 0 };
    const weight = found.reduce((sum, { kind }) => sum + WEIGHTS[kind], 0);
    return { defect: { ...defect, because: found.map(({ text }) => text) }, weight };
  });
  const [first] = clues.findings;
  return {
    ...check,
    defects: weighed.sort((a, b) => b.weight - a.weight).map(({ defect }) => defect),
    run: {
      id: clues.id,
      finding: first ? `${PATTERNS[first.pattern].name} at step ${first.step}: ${first.message}` : null,
      explaining: weighed.filter(({ weight }) => weight > 0).length,
    },
  };
}

function patternClue({ pattern }: FoundDefect, { findings }: RunClues): Clue | undefined {
  const index = findings.findIndex((finding) => finding.pattern === pattern);
  if (index < 0) return undefined;
  return index === 0
    ? { kind: 'primary', text: "It has the pattern of the run's finding." }
    : { kind: 'secondary', text: `It has the pattern of another finding, at step ${findings[index]?.step}.` };
}

function toolClue(defect: FoundDefect, { tools, findings }: RunClues): Clue | undefined {
  const bare = (name: string): string => name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
  const names = [...defect.tools, ...placesOf(defect).flatMap((place) => place.function ?? [])].map(bare);
  const tool = tools.find((name) => bare(name) !== '' && names.includes(bare(name)));
  if (tool === undefined) return undefined;
  return { kind: 'tool', text: `It is in the code of \`${tool}\`, which was called at step ${findings[0]?.step}.` };
}

function stackReader(folder: string, traces: StackFrame[][]): (defect: FoundDefect) => Clue | undefined {
  const base = folder.split(path.sep).join('/');
  const isHere = (frame: StackFrame): boolean =>
    frame.path.startsWith(`${base}/`) && !INSTALLED.test(frame.path.slice(base.length));
  // A run from another machine or checkout has other folders above the same files.
  const ranHere = traces.some((trace) => trace.some(isHere));
  const isIn = (frame: StackFrame, { file }: Place): boolean => {
    const whole = path.posix.join(base, file);
    if (!/^(\w:)?\//.test(frame.path)) return whole.endsWith(`/${frame.path}`);
    if (ranHere) return frame.path === whole;
    return frame.path.endsWith(`/${file}`) && (file.includes('/') || !INSTALLED.test(frame.path));
  };
  const frames = traces.flatMap((trace) => {
    const raiser = trace.find(ranHere ? isHere : (frame) => !INSTALLED.test(frame.path)) ?? trace[0];
    return trace.map((frame) => ({ ...frame, raised: frame === raiser }));
  });

  return (defect) => {
    const own = [defect, ...defect.also];
    const clues = placesOf(defect).flatMap((place) =>
      frames.flatMap((frame): Clue | [] => {
        if (!isIn(frame, place)) return [];
        const text = `The agent's stack trace ${frame.raised ? 'ends' : 'passes'}`;
        const where = `${place.file}:${frame.line}`;
        if (frame.line >= place.line && frame.line <= place.endLine) {
          const raised = own.includes(place) ? 'raisedOnLine' : 'raisedInFunction';
          return { kind: frame.raised ? raised : 'onStack', text: `${text} ${frame.raised ? 'at ' : ''}${where}.` };
        }
        if (!place.function || frame.function !== place.function || !own.includes(place)) return [];
        const kind = frame.raised ? 'raisedInFunction' : 'caller';
        return { kind, text: `${text} ${frame.raised ? 'in' : 'through'} \`${place.function}\`, at ${where}.` };
      }),
    );
    return clues.sort((a, b) => WEIGHTS[b.kind] - WEIGHTS[a.kind])[0];
  };
}

function placesOf(defect: FoundDefect): Place[] {
  return [defect, ...defect.also, ...defect.related];
}
