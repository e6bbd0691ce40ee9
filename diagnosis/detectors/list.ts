import type { Detector } from './detector.ts';
import { progressCheck } from './progress-check.ts';
import { targetGrounding } from './target-grounding.ts';
import { toolSchema } from './tool-schema.ts';

/** The most specific first: of two findings at one step, the earlier here is the primary. */
export const DETECTORS: readonly Detector[] = [toolSchema, targetGrounding, progressCheck];
