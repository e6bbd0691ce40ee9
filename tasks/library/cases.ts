import type { Case } from './case.ts';
import { DESKTOP_CASES } from './desktop/cases.ts';

export const CASES: Case[] = [...DESKTOP_CASES];
