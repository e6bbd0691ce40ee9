import type { ExportFormat } from '../format.ts';
import { atifFormat, atifZipFormat } from './atif.ts';
import { bundleFormat } from './bundle.ts';
import { clipFormat } from './clip.ts';
import { issueFormat } from './issue.ts';
import { pageFormat } from './page.ts';
import { playwrightFormat } from './playwright.ts';

/** In the order that the app offers them. The first is the usual one. */
export const FORMATS: ExportFormat[] = [
  bundleFormat,
  pageFormat,
  issueFormat,
  clipFormat,
  playwrightFormat,
  atifFormat,
  atifZipFormat,
];
