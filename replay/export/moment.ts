import { ofType, type RunEvent } from '../../core/events.ts';
import type { Finding, Run } from '../../core/run.ts';
import type { StepReading } from '../../core/step-reading.ts';
import { stepsOf, type Step, type StepAction } from '../../core/steps.ts';
import { readSteps } from '../../diagnosis/read-steps.ts';
import type { Lab } from '../../recorder/store/lab.ts';

/** Where a run went wrong: at its primary finding or, with none, at the last thing that was done. */
export interface Moment {
  events: RunEvent[];
  steps: Step[];
  /** Undefined in a run with no steps. */
  step?: Step;
  action?: StepAction;
  reading?: StepReading;
  /** The primary finding. A minimised run has that of the run that it was shrunk from. */
  finding?: Finding;
}

export function momentOf(lab: Lab, run: Run): Moment {
  const events = lab.events(run.id);
  const steps = stepsOf(events);
  const about = steps.flatMap(({ actions }) => actions)[(run.minimized?.about[0] ?? 0) - 1];
  const place = steps.find(({ actions }) => about && actions.includes(about)) ?? steps.at(-1);
  const inherited = run.minimized?.finding;
  const finding = run.findings[0] ?? (inherited && { ...inherited, step: place?.number ?? 0, evidence: [] });
  const found = steps.find(({ number }) => number === finding?.step);
  const step = found ?? steps.findLast(({ actions }) => actions.length > 0) ?? steps.at(-1);
  const evidence = new Set(finding?.evidence);
  for (const { id, input } of ofType(events, 'hit')) if (evidence.has(id)) evidence.add(input);
  const cited = step?.actions.find(({ inputs }) => inputs.some((id) => evidence.has(id)));
  const reading = readSteps(lab.recording(run.instruction, events)).find((each) => each.step === step?.number);
  return { events, steps, step, action: cited ?? step?.actions.at(found ? 0 : -1), reading, finding };
}
