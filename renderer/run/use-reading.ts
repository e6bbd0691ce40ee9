import { useEffect, useState } from 'react';
import type { RunEvent } from '../../core/events.ts';
import type { StepReading } from '../../core/step-reading.ts';
import type { Step } from '../../core/steps.ts';
import type { RunDetail } from '../../server/api.ts';
import { useWorkspace } from '../data/workspace.ts';

const PAGE_STEPS = 25;
/** The step itself is loaded first, and the steps that a scrub passes through are not read at all. */
const SETTLE_MS = 120;

interface Page {
  pending: Promise<StepReading[]>;
  readings?: StepReading[];
}

/** By a run's events, which last as long as it is open, and by each page's first step. */
const pages = new WeakMap<readonly RunEvent[], Map<number, Page>>();

/** What a step meant to do. Nothing waits for it, and a step whose reading cannot be had is shown without. */
export function useReading({ run: { id }, events }: RunDetail, step: Step | undefined): StepReading | undefined {
  const { source } = useWorkspace();
  const [arrived, setArrived] = useState<StepReading[]>();
  const from = step && step.number - ((step.number - 1) % PAGE_STEPS);
  const readings = from === undefined ? undefined : (pages.get(events)?.get(from)?.readings ?? arrived);
  const reading = readings?.find((each) => each.step === step?.number);
  const lacking = reading ? undefined : from;
  useEffect(() => {
    if (lacking === undefined) return;
    const known = pages.get(events) ?? new Map<number, Page>();
    const timer = setTimeout(() => {
      const page = known.get(lacking) ?? {
        pending: source.call('stepReadings', { run: id, from: lacking, count: PAGE_STEPS }),
      };
      known.set(lacking, page);
      page.pending.then(
        (read) => setArrived((page.readings = read)),
        () => known.delete(lacking),
      );
    }, SETTLE_MS);
    pages.set(events, known);
    return () => clearTimeout(timer);
  }, [source, id, events, lacking]);
  return reading;
}
