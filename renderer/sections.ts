import { labellingSection } from './labelling/section.tsx';
import { librarySection } from './library/section.tsx';
import { overviewSection } from './overview/section.tsx';
import type { Section } from './parts/section.ts';
import { recordSection } from './record/section.tsx';

/** In the order of the top navigation. */
export const SECTIONS: Section[] = [librarySection, recordSection, labellingSection, overviewSection];
