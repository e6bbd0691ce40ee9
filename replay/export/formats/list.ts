import type { ExportFormat } from '../format.ts';
import { bundleFormat } from './bundle.ts';
import { pageFormat } from './page.ts';

/** In the order that the app offers them. The first is the usual one. */
export const FORMATS: ExportFormat[] = [bundleFormat, pageFormat];
