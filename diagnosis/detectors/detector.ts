import type { Finding } from '../../core/run.ts';
import type { PatternId } from '../../core/taxonomy.ts';
import type { AlignedStep, Alignment, Attempt } from '../align/align.ts';
import { wasCutShort } from '../align/questions.ts';

export interface Slip extends Omit<Finding, 'pattern'> {
  /** The tools caught it and told the model, so it is a note and not a finding. */
  handled: boolean;
  /**
   * Its place among the run's causes, where that is not its step: later for what other defects set off, earlier for
   * what set off the others of its step.
   */
  rank?: number;
  /** It is often the effect of another defect, so it does not rule one out. */
  knockOn?: boolean;
  /** Other causes would look the same, so it is reported only where none of them was found. */
  circumstantial?: boolean;
}

export interface Detector {
  pattern: PatternId;
  detect(run: Alignment): Slip[];
}

/** Asks a question of everything that the model asked for, and that the agent had time to do. */
export function eachAttempt(
  run: Alignment,
  judge: (attempt: Attempt, step: AlignedStep, run: Alignment) => Slip | undefined,
): Slip[] {
  return run.steps.flatMap((step) =>
    step.attempts.flatMap((attempt) =>
      attempt.delivered.length === 0 && wasCutShort(step, run) ? [] : (judge(attempt, step, run) ?? []),
    ),
  );
}

/** The call, the inputs that it led to, and what was said of it. */
export function evidenceOf({ event, delivered, told }: Attempt): number[] {
  return [event, ...delivered.flatMap(({ inputs }) => inputs.slice(0, 1)), ...(told ? [told.event] : [])];
}
