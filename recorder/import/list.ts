import { atif } from './atif.ts';
import { browserUse } from './browser-use.ts';
import { bundle } from './bundle/importer.ts';
import type { Importer } from './importer.ts';
import { osworld } from './osworld.ts';
import { playwrightTrace } from './playwright/importer.ts';

/** The first that recognises a source imports it. */
export const IMPORTERS: Importer[] = [browserUse, atif, osworld, playwrightTrace, bundle];
