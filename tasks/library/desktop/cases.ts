import type { Case } from '../case.ts';

export const DESKTOP_CASES: Case[] = [];
