// What several detectors ask of a lined-up run.
import { countUpTo, type Step, type StepAction } from '../../core/steps.ts';
import { hasState } from '../../core/ui.ts';
import { actionTypesOf } from '../intent/verbs.ts';
import type { AlignedStep, Alignment, Attempt } from './align.ts';
import type { ScreenNode, Snapshot } from './screens.ts';

/** The step under way at a time. */
export function stepAt({ steps }: Alignment, t: number): AlignedStep | undefined {
  return steps[Math.max(0, countUpTo(steps, t, ({ start }) => start) - 1)];
}

/** The screen that a step met. A quick model is asked before the screen is captured again; no input comes before that. */
export function screenMet(step: Step): Snapshot | undefined {
  return step.actions[0]?.before ?? step.before;
}

/** Whether the screen was left other than the action found it. Any click takes the focus away, so that is no effect. */
export function hadEffect({ before, after }: StepAction, { stateOf }: Alignment): boolean {
  const [was, is] = [stateOf(before), stateOf(after)];
  return was?.steady !== is?.steady || was?.content !== is?.content || (!!is?.focus && is.focus !== was?.focus);
}

export function wantsInput({ verb }: Attempt): boolean {
  return actionTypesOf(verb).length > 0;
}

/** Whether the agent died in this step, by no stop of the lab's. */
export function crashedIn({ number }: AlignedStep, { steps, exit }: Alignment): boolean {
  return number === steps.length && exit !== undefined && exit.code !== 0 && !exit.stoppedBy;
}

/** An agent that was stopped this soon after a reply had no time to act on it or to object. */
const GRACE_MS = 5000;

export function wasCutShort({ number, response }: AlignedStep, { steps, exit }: Alignment): boolean {
  if (response && (response.status >= 400 || response.error !== undefined || response.cutOffBy)) return true;
  if (number < steps.length) return false;
  return !exit || (exit.stoppedBy !== undefined && exit.t - (response?.t ?? exit.t) < GRACE_MS);
}

/** A step that acted is understood if something that it asked for accounts for that. */
export function isUnderstood({ actions, attempts }: AlignedStep): boolean {
  return actions.length === 0 || attempts.some(({ verb }) => verb !== 'unknown');
}

/** A styled checkbox is worked through whatever is drawn in its place. */
export function wasToggled(node: ScreenNode, { before, after }: StepAction, run: Alignment): boolean {
  const [was = [], is = []] = [before, after].map((snapshot) =>
    run.screens(snapshot)?.filter(({ role, name }) => role === node.role && name === node.name),
  );
  const now = was.length === is.length ? is[was.indexOf(node)] : undefined;
  if (!now || hasState(now, 'checked') === hasState(node, 'checked')) return false;
  // A radio button is cleared by a click on another.
  return node.role !== 'radio' || hasState(now, 'checked');
}
