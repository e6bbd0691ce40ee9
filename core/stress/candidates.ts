import { ofType, type RunEvent } from '../events.ts';
import { parseFault, type Fault } from '../faults.ts';
import { FAULT_KINDS, type FaultKind } from '../faults/catalogue.ts';
import { stepsOf } from '../steps.ts';

const MOST_MOMENTS = 3;
const MOST_ADDRESSES = 4;
const ONE_ADDRESS_DELAY = '1s';

/**
 * The faults to try on a run. Each kind has its mildest tried before any has its second, so that a small budget still
 * reaches them all. `suspect` is the step of the run's primary finding.
 */
export function candidatesFor(kinds: readonly FaultKind[], events: readonly RunEvent[], suspect?: number): Fault[] {
  const byKind = kinds.map((kind) => {
    const { sweep, momentary } = FAULT_KINDS[kind];
    const faults = sweep.map((settings) => parseFault(kind + settings));
    if (momentary)
      return momentsOf(events, suspect).flatMap((moment) => faults.map((each) => ({ ...each, ...moment })));
    if (kind !== 'slow-response') return faults;
    return [...faults, ...addressesOf(events).map((url) => ({ kind, delay: ONE_ADDRESS_DELAY, url }))];
  });
  const rounds = Math.max(0, ...byKind.map(({ length }) => length));
  return Array.from({ length: rounds }, (_, round) => byKind.flatMap((faults) => faults[round] ?? [])).flat();
}

/** Before the suspect step's action, the last one, the first, and one in the middle. */
function momentsOf(events: readonly RunEvent[], suspect: number | undefined): Pick<Fault, 'step' | 'action'>[] {
  const steps = stepsOf(events);
  const actions = steps.flatMap(({ number, request, actions: made }) => made.map(() => ({ step: number, request })));
  if (actions.length === 0) return [{}];
  const places = [actions.findIndex(({ step }) => step === suspect), actions.length - 1, 0, actions.length >> 1];
  // A model call can be held on every surface, and an input cannot.
  const moments = places.flatMap((at) => {
    const action = actions[at];
    return action ? [action.request ? { step: action.step } : { action: at + 1 }] : [];
  });
  return [...new Map(moments.map((moment) => [JSON.stringify(moment), moment])).values()].slice(0, MOST_MOMENTS);
}

/** Delaying every answer keeps their order. Only delaying one of them shows a race between two. */
function addressesOf(events: readonly RunEvent[]): string[] {
  const paths = ofType(events, 'network').flatMap(({ kind, url }) => {
    const path = kind === 'Fetch' || kind === 'XHR' ? /^https?:\/\/[^/]+(\/[^?#]{1,200})/.exec(url)?.[1] : undefined;
    // Ids differ from run to run.
    return path?.replace(/(?<=\/)(\d+|[\da-f-]{16,})(?=\/|$)/gi, '*') ?? [];
  });
  const distinct = [...new Set(paths)];
  return distinct.length > 1 ? distinct.slice(-MOST_ADDRESSES) : [];
}
