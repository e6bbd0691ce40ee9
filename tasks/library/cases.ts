import type { Case } from './case.ts';
import { DESKTOP_CASES } from './desktop/cases.ts';
import { WEB_CASES } from './web/cases.ts';

export const CASES: Case[] = [...WEB_CASES, ...DESKTOP_CASES];
