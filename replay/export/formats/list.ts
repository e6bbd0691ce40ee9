import type { ExportFormat } from '../format.ts';

/** In the order that the app offers them. */
export const FORMATS: ExportFormat[] = [];
