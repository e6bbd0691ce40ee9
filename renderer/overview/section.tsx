import { ChartColumn } from 'lucide-react';
import type { Section } from '../parts/section.ts';
import { OverviewPage } from './overview-page.tsx';

export const overviewSection: Section = {
  title: 'Overview',
  Icon: ChartColumn,
  link: '#/overview',
  key: 'O',
  match: ({ path }) => (path === 'overview' ? { key: path, page: <OverviewPage /> } : undefined),
};
