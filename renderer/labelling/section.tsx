import type { ReactNode } from 'react';
import type { Section } from '../parts/section.ts';
import { AdjudicationPage } from './adjudication-page.tsx';
import { AgreementPage } from './agreement-page.tsx';
import { CodebookPage } from './codebook-page.tsx';
import { DeskPage } from './desk-page.tsx';
import { FilesPage } from './files-page.tsx';
import { HistoryPage } from './history-page.tsx';
import { previewImport } from './importing.ts';
import { LABELLING_LINK, type View } from './links.ts';
import { LabellingIcon } from './outbox-status.tsx';
import { StudiesPage } from './studies-page.tsx';

const PAGES: Record<View, (props: { study?: string }) => ReactNode> = {
  desk: DeskPage,
  adjudication: AdjudicationPage,
  agreement: AgreementPage,
  codebook: CodebookPage,
  history: HistoryPage,
  files: FilesPage,
};

export const labellingSection: Section = {
  title: 'Labelling',
  Icon: LabellingIcon,
  link: LABELLING_LINK,
  key: 'L',
  match({ path, query }) {
    if (path === 'labelling') return { key: path, page: <StudiesPage /> };
    const View = Object.entries(PAGES).find(([view]) => path === `labelling/${view}`)?.[1];
    const study = query.get('study') ?? undefined;
    // The agreement page keeps its state, so that its list of studies keeps the focus.
    return View && { key: View === AgreementPage ? path : `${path} ${study}`, page: <View study={study} /> };
  },
  opens: { kind: 'label files', extensions: ['csv', 'tsv', 'jsonl', 'ndjson'], open: previewImport },
};
