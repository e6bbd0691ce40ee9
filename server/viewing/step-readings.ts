import { setImmediate } from 'node:timers/promises';
import { ofType, type EventOf } from '../../core/events.ts';
import type { Prompt } from '../../core/model.ts';
import type { Run } from '../../core/run.ts';
import type { StepReading } from '../../core/step-reading.ts';
import { stepsOf, type Step } from '../../core/steps.ts';
import { readSteps } from '../../diagnosis/read-steps.ts';
import type { Catalog } from '../../replay/catalog.ts';
import { NotFound } from '../queries.ts';

/** With no prompts, an id that a step names was listed in the result of one of the steps before it. */
const LEAD_IN_STEPS = 12;

/** Paging through a long run asks for the same one again and again. */
const latest = new WeakMap<Catalog, { stamp: string; run: Run; steps: Step[] }>();

function open(catalog: Catalog, id: string): { run: Run; steps: Step[] } {
  const { lab } = catalog;
  const stamp = `${id} ${lab.runStamp(id)}`;
  const known = latest.get(catalog);
  if (known?.stamp === stamp) return known;
  const run = catalog.run(id);
  if (!run) throw new NotFound(`There is no ended run "${id}" in ${lab.folder}.`);
  const opened = { stamp, run, steps: stepsOf(lab.events(id)) };
  latest.set(catalog, opened);
  return opened;
}

/**
 * Reading all of a long run would keep the server from answering for a while. This reads only the steps that are
 * asked for, and lets other requests be answered between their prompts.
 */
export async function readSomeSteps(catalog: Catalog, id: string, from: number, count: number): Promise<StepReading[]> {
  const { run, steps: all } = open(catalog, id);
  const skipped = Math.max(0, from - 1 - (run.modelCalls > 0 ? 1 : LEAD_IN_STEPS));
  // What the tools said of the last step is in the one after it.
  const steps = all.slice(skipped, from + count);
  const opening = skipped > 0 ? (steps[0]?.before ?? []) : [];
  const events = [...new Set([opening, steps.flatMap((step) => step.events)].flat())];
  const recording = catalog.lab.recording(run.instruction, events);
  const prompts = new Map<EventOf<'model.request'>, Prompt | undefined>();
  for (const request of ofType(events, 'model.request')) {
    await setImmediate();
    prompts.set(request, recording.recentPrompt?.(request));
  }
  return readSteps({ ...recording, recentPrompt: (request) => prompts.get(request) })
    .map((reading) => ({ ...reading, step: reading.step + skipped }))
    .filter(({ step }) => step >= from && step < from + count);
}
