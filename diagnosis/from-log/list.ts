import { contextBudget } from '../detectors/context-budget.ts';
import type { Detector } from '../detectors/detector.ts';
import { metCheckpoint } from './met-checkpoint.ts';
import { repeatedCalls } from './repeated-calls.ts';
import { REPORTED_ERRORS } from './reported-errors.ts';

/** For a run that nothing watched. The others take an input or a change that is absent as proof that there was none. */
export const LOG_DETECTORS: Detector[] = [contextBudget, ...REPORTED_ERRORS, metCheckpoint, repeatedCalls];
