import { CircleDot } from 'lucide-react';
import { Page } from '../parts/page.tsx';
import type { Section } from '../parts/section.ts';

export const recordSection: Section = {
  title: 'Record',
  Icon: CircleDot,
  link: '#/record',
  key: 'N',
  match: ({ path }) => (path === 'record' ? { key: path, page: <Page /> } : undefined),
};
