import { Tags } from 'lucide-react';
import { Page } from '../parts/page.tsx';
import type { Section } from '../parts/section.ts';

export const labellingSection: Section = {
  title: 'Labelling',
  Icon: Tags,
  link: '#/labelling',
  key: 'L',
  match: ({ path }) => (path === 'labelling' ? { key: path, page: <Page /> } : undefined),
};
