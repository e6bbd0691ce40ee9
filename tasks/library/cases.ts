import type { Case } from './case.ts';
import { DESKTOP_CASES } from './desktop/cases.ts';
import { MOBILE_CASES } from './mobile/cases.ts';
import { WEB_CASES } from './web/cases.ts';

export const CASES: Case[] = [...WEB_CASES, ...DESKTOP_CASES, ...MOBILE_CASES];
