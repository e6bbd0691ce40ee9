import { useCallback } from 'react';
import type { RunEvent } from '../../core/events.ts';
import type { StepReading } from '../../core/step-reading.ts';
import type { Step } from '../../core/steps.ts';
import type { RunDetail } from '../../server/api.ts';
import { useLoad } from '../data/use-load.ts';
import { useWorkspace } from '../data/workspace.ts';

const PAGE_STEPS = 25;

/** By a run's events, which last as long as it is open. */
const pages = new WeakMap<readonly RunEvent[], Map<number, Promise<StepReading[]>>>();

/** What a step meant to do. It comes after the step is on show, and nothing waits for it. */
export function useReading({ run: { id }, events }: RunDetail, step: Step | undefined): StepReading | undefined {
  const { source } = useWorkspace();
  const from = step && step.number - ((step.number - 1) % PAGE_STEPS);
  const load = useCallback(async () => {
    if (from === undefined) return [];
    const known = pages.get(events) ?? new Map<number, Promise<StepReading[]>>();
    const page = known.get(from) ?? source.call('stepReadings', { run: id, from, count: PAGE_STEPS });
    pages.set(events, known.set(from, page));
    page.catch(() => known.delete(from));
    return page;
  }, [source, id, events, from]);
  return useLoad(load).value?.find((reading) => reading.step === step?.number);
}
