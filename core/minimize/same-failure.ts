// When a shorter run counts as failing in the same way.
import { actionsOf, type Action } from '../actions.ts';
import { byTime, ofType, type RunEvent } from '../events.ts';
import type { CheckResult } from '../oracle.ts';
import type { Recording } from '../recording.ts';
import type { Finding } from '../run.ts';
import { stepsOf } from '../steps.ts';
import { describeElement, flatten, hasState, type UiNode } from '../ui.ts';

/** So it may be in a run that timed out. Its inputs alone then show no failure. */
export function oracleHeld({ checks }: { checks: readonly CheckResult[] }): boolean {
  return checks.length > 0 && checks.every(({ ok }) => ok);
}

/** Whether the same checks fail, and each saw the same wrong state. */
export function sameWrongState(source: readonly CheckResult[], trial: readonly CheckResult[]): boolean {
  const wrong = (checks: readonly CheckResult[]): string => JSON.stringify(checks.map(({ ok, state }) => ok || state));
  return wrong(source) === wrong(trial);
}

/** A loop, or a slip in a reply or a prompt, is about no one action. The nearest may have no part in the failure. */
export function isAboutOneAction({ pattern }: Finding): boolean {
  return ![
    'progress-check-failure',
    'context-budget-overflow',
    'tool-schema-mismatch',
    'observation-hallucination',
  ].includes(pattern);
}

/**
 * The number of the action that a finding points at: the one in its evidence or its step. Where the slip was that
 * nothing reached the screen, it is the last action before it.
 */
export function actionOfFinding({ step, evidence }: Finding, events: readonly RunEvent[]): number | undefined {
  const all = stepsOf(events).flatMap(({ number, actions }) => actions.map(({ inputs }) => ({ step: number, inputs })));
  const cited = ({ inputs }: (typeof all)[number]): boolean => inputs.some((id) => evidence.includes(id));
  const index = [
    all.findIndex((action) => action.step === step && cited(action)),
    all.findLastIndex((action) => action.step < step && cited(action)),
    all.findIndex(cited),
    all.findLastIndex((action) => action.step <= step),
  ].find((found) => found !== -1);
  return index === undefined ? undefined : index + 1;
}

/** The numbers of a run's actions that are this one again, on the same target. */
export function counterpartsOf(action: Action, events: readonly RunEvent[]): number[] {
  // A click on a disabled control is another thing than a click on the same control enabled.
  const disabled = (target: Action['target']): boolean => !!target && hasState(target, 'disabled');
  const identity = ({ type, point, target }: Action): string =>
    JSON.stringify([type, point, target?.role, target?.name, target?.name ? null : target?.id, disabled(target)]);
  // With nothing between them, two typed strings become one action. An address holds a port, which may differ.
  const says = ({ text = '' }: Action): boolean => action.type === 'navigate' || text.includes(action.text ?? '');
  return actionsOf(events).flatMap((each, index) =>
    identity(each) === identity(action) && says(each) ? index + 1 : [],
  );
}

/**
 * What tells apart the screen that an action met: its address, headings and dialogs, what had been typed or chosen on
 * it, and the element that `named` speaks of. A screen is read only at rest, so `orAfter` adds the next reading.
 */
export function landmarksAt(recording: Recording, { start }: Action, named = '', orAfter = false): string[] {
  const snapshots = ofType(byTime(recording.events), 'snapshot');
  const seen = [snapshots.findLast(({ t }) => t <= start), orAfter ? snapshots.find(({ t }) => t > start) : undefined];
  const landmarks = seen.flatMap((snapshot) => {
    if (!snapshot) return [];
    const tree = recording.tree(snapshot);
    const address = URL.canParse(snapshot.location) ? new URL(snapshot.location) : undefined;
    const place = address ? address.pathname + address.hash : snapshot.location;
    return [`at ${place}`, ...(tree ? flatten(tree) : []).flatMap((node) => landmarksOf(node, named))];
  });
  return [...new Set(landmarks)];
}

function landmarksOf(node: UiNode, named: string): string[] {
  // Numbers in a name are mostly counts and clocks.
  const element = describeElement(node).replace(/\d+/g, '#');
  const states = (['checked', 'selected', 'expanded'] as const).filter((state) => hasState(node, state));
  const set = node.value && (hasState(node, 'editable') || hasState(node, 'interactive'));
  const stands = /^(heading|dialog|alertdialog|window)$/.test(node.role) || named.includes(describeElement(node));
  return [
    ...(stands ? [element] : []),
    ...(set ? [`${element} holds ${node.value}`] : []),
    ...states.map((state) => `${element} is ${state}`),
  ];
}
