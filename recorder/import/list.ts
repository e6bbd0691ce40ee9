import type { Importer } from './importer.ts';

/** The first that recognises a source imports it. */
export const IMPORTERS: Importer[] = [];
