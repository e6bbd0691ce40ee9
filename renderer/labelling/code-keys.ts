import type { OTHER_LABELS, PatternId } from '../../core/taxonomy.ts';

/** Letters that the run view leaves free. A code that a team adds is found by typing its name. */
export const CODE_KEYS: Partial<Record<string, string>> = {
  'observation-hallucination': 'h',
  'target-grounding-error': 'g',
  'state-exposure-gap': 'e',
  'progress-check-failure': 'r',
  'escalation-boundary-failure': 'x',
  'context-budget-overflow': 'o',
  'tool-schema-mismatch': 't',
  'parameter-semantics-error': 'w',
  'missing-execution-preconditions': 'y',
  'temporal-feedback-mismatch': 'i',
  'lifecycle-propagation-failure': 'l',
  'model-error': 'm',
  environment: 'q',
  none: 'z',
} satisfies Record<PatternId | keyof typeof OTHER_LABELS, string>;

/** Every key of the desk, which keeps them even should the run view come to want one. */
export const DESK_KEYS = [...(Object.values(CODE_KEYS) as string[]), ...',;/.dsunp', 'Enter'];
