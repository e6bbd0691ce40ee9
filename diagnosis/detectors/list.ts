import { contextBudget } from './context-budget.ts';
import type { Detector } from './detector.ts';
import { escalationBoundary } from './escalation-boundary.ts';
import { executionPreconditions } from './execution-preconditions.ts';
import { lifecyclePropagation } from './lifecycle-propagation.ts';
import { observationHallucination } from './observation-hallucination.ts';
import { parameterSemantics } from './parameter-semantics.ts';
import { progressCheck } from './progress-check.ts';
import { stateExposure } from './state-exposure.ts';
import { targetGrounding } from './target-grounding.ts';
import { temporalFeedback } from './temporal-feedback.ts';
import { toolSchema } from './tool-schema.ts';

/** The most specific first: of two findings at one step, the earlier here is the primary. */
export const DETECTORS: readonly Detector[] = [
  contextBudget,
  escalationBoundary,
  toolSchema,
  lifecyclePropagation,
  executionPreconditions,
  targetGrounding,
  parameterSemantics,
  temporalFeedback,
  stateExposure,
  observationHallucination,
  progressCheck,
];
