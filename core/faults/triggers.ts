// What becomes of a fault's trigger when a run is replayed without its agent, or without some of its actions.
import type { RunEvent } from '../events.ts';
import type { Fault } from '../faults.ts';
import { stepsOf } from '../steps.ts';
import { FAULT_KINDS } from './catalogue.ts';

/** For an `actions` replay, which has no model: a step becomes the first action made in it or after it. */
export function withoutAgent(faults: readonly Fault[], source: readonly RunEvent[]): Fault[] {
  const steps = stepsOf(source);
  return faults.flatMap(({ step, ...fault }) => {
    if (FAULT_KINDS[fault.kind].acts === 'model' || (step ?? 0) > steps.length + 1) return [];
    if (step === undefined) return [fault];
    return [{ ...fault, action: 1 + steps.slice(0, step - 1).flatMap(({ actions }) => actions).length }];
  });
}

/**
 * For a replay of only the actions numbered in `kept`, from 1. A fault stays before the same action, or, if that has
 * gone, before the next one kept. One past the last action means after it.
 */
export function keepingActions(faults: readonly Fault[], kept: readonly number[]): Fault[] {
  return faults.map((fault) => {
    const { action } = fault;
    return action === undefined ? fault : { ...fault, action: 1 + kept.filter((number) => number < action).length };
  });
}

/** Whether an address holds a fault's `url`, in which `*` stands for anything. */
export function matchesAddress(pattern: string, url: string): boolean {
  let from = 0;
  return pattern.split('*').every((part) => {
    const at = url.indexOf(part, from);
    from = at + part.length;
    return at !== -1;
  });
}
