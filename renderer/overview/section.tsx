import { ChartColumn } from 'lucide-react';
import { Page } from '../parts/page.tsx';
import type { Section } from '../parts/section.ts';

export const overviewSection: Section = {
  title: 'Overview',
  Icon: ChartColumn,
  link: '#/overview',
  key: 'O',
  match: ({ path }) => (path === 'overview' ? { key: path, page: <Page /> } : undefined),
};
