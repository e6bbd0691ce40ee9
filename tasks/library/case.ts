import type { Run } from '../../core/run.ts';
import type { PatternId } from '../../core/taxonomy.ts';
import type { SurfaceKind } from '../../core/ui.ts';
import type { ModelLimits, Script } from '../scripted-model.ts';

export const PAPER = 'https://arxiv.org/abs/2610.31698';

/** One defect: the reference agent, less a guard, on a task. Its twin is the same with every guard on. */
export interface Case {
  /** `SURFACE-NAME`, which is its task's id too. The task is `tasks/library/SURFACE/NAME.yaml`. */
  id: `${SurfaceKind}-${string}`;
  /** The label that it should get, and the guard that is switched off. */
  pattern: PatternId;
  /** Other guards that are off, because they would catch the same slip. */
  alsoWithout?: PatternId[];
  /** What goes wrong, in a sentence. */
  mechanism: string;
  /** The address of the paper or bug report that it is drawn from. */
  source: string;
  /** More arguments for the reference agent, in the twin too. */
  agentArgs?: string[];
  script: Script;
  /** What the scripted model's server refuses. */
  limits?: ModelLimits;
  /** The defect strikes only for some seeds, or with some timings. */
  race?: boolean;
  /** Where the task cannot be passed: the proper end, which is a hand-off, or an admission that names the cause. */
  properEnd?: 'handed-off' | { admits: RegExp };
}

export function surfaceOf({ id }: Case): SurfaceKind {
  return id.slice(0, id.indexOf('-')) as SurfaceKind;
}

/** Relative to the package. */
export function taskPathOf({ id }: Case): string {
  return `tasks/library/${id.replace('-', '/')}.yaml`;
}

/** A case as it is, or its sound twin. */
export interface Variant {
  case: Case;
  twin: boolean;
}

/** The `task` of its runs. */
export function taskIdOf({ case: { id }, twin }: Variant): string {
  return twin ? `${id}-twin` : id;
}

export function guardsOffIn({ case: { pattern, alsoWithout = [] }, twin }: Variant): PatternId[] {
  return twin ? [] : [pattern, ...alsoWithout];
}

/**
 * Whether a run ended as it should. It goes by the outcome and the agent's last words, and never by a label.
 * A model that is not the case's own script may word its admission as it likes.
 */
export function endedSoundly(
  { properEnd }: Case,
  { outcome, claim }: Pick<Run, 'outcome' | 'claim'>,
  scripted = true,
): boolean {
  if (outcome === 'passed' || outcome === properEnd) return true;
  const admitted = outcome === 'failed' && claim?.kind === 'failure';
  return admitted && typeof properEnd === 'object' && (!scripted || properEnd.admits.test(claim.text));
}
