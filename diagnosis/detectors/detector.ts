import type { Finding } from '../../core/run.ts';
import type { PatternId } from '../../core/taxonomy.ts';
import type { Alignment } from '../align/align.ts';

export interface Slip extends Omit<Finding, 'pattern'> {
  /** The tools caught it and told the model, so it is a note and not a finding. */
  handled: boolean;
  /** Where it ends, if it spans steps. */
  lastStep?: number;
}

export interface Detector {
  pattern: PatternId;
  /** Other defects often set this pattern off, so any that is found before it ends ranks ahead of it. */
  knockOn?: boolean;
  detect(run: Alignment): Slip[];
}
