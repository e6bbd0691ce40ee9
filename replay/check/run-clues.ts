// What a run says of where in the agent's source to look.
import { ofType } from '../../core/events.ts';
import type { Finding, Run } from '../../core/run.ts';
import { stepsOf } from '../../core/steps.ts';
import { align } from '../../diagnosis/align/align.ts';
import type { Lab } from '../../recorder/store/lab.ts';
import { tracesIn, type StackFrame } from './stack-frames.ts';

export interface RunClues {
  id: string;
  /** The primary one first. */
  findings: Pick<Finding, 'pattern' | 'step' | 'message'>[];
  traces: StackFrame[][];
  /** What the model called in the step of the primary finding. */
  tools: string[];
}

export function cluesOf(lab: Lab, run: Run): RunClues {
  const events = run.resultOnly ? [] : lab.events(run.id);
  const output = ofType(events, 'agent.output');
  // A line may come in two pieces, with a piece of the other stream between them.
  const printed = ['stdout', 'stderr'].map((name) =>
    output.flatMap(({ stream, text }) => (stream === name ? text : [])).join(''),
  );
  const at = run.findings[0]?.step;
  const aligned = at === undefined ? [] : align(lab.recording(run.instruction, events)).steps;
  const attempts = aligned.find(({ number }) => number === at)?.attempts ?? [];
  const calls = ofType(stepsOf(events).find(({ number }) => number === at)?.events ?? [], 'tool.call');
  return {
    id: run.id,
    findings: run.findings,
    traces: printed.flatMap(tracesIn),
    tools: [...new Set([...attempts.map(({ name }) => name), ...calls.map(({ call }) => call.name)])],
  };
}
