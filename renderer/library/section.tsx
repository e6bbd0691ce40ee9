import { List } from 'lucide-react';
import { CampaignPage } from '../campaign/campaign-page.tsx';
import { parseCompare, parseRates } from '../campaign/compare-link.ts';
import { ComparePage } from '../campaign/compare-page.tsx';
import { RatesPage } from '../campaign/rates-page.tsx';
import { InvestigationPage } from '../investigating/investigation-page.tsx';
import { parseInvestigation } from '../investigating/links.ts';
import type { Section } from '../parts/section.ts';
import { LIBRARY_LINK, parseRoute } from '../route.ts';
import { RunPage } from '../run/run-page.tsx';
import { LibraryPage } from './library-page.tsx';

export const librarySection: Section = {
  title: 'Runs',
  Icon: List,
  link: LIBRARY_LINK,
  key: 'R',
  match({ path }) {
    const { a, b } = parseCompare(path) ?? {};
    if (a && b) return { key: `compare/${a}/${b}`, page: <ComparePage a={a} b={b} /> };
    const rates = parseRates(path);
    if (rates) return { key: 'rates', page: <RatesPage {...rates} /> };
    const investigation = parseInvestigation(path);
    if (investigation) return { key: path, page: <InvestigationPage id={investigation} /> };
    const route = parseRoute(path === 'trash' ? '' : path);
    switch (route.page) {
      case 'library':
        return { key: 'library', page: <LibraryPage /> };
      case 'run':
        return { key: `run/${route.id}`, page: <RunPage id={route.id} /> };
      case 'campaign':
        return { key: `campaign/${route.id}`, page: <CampaignPage id={route.id} /> };
      case 'unknown':
        return undefined;
    }
  },
};
