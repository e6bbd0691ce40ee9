import { useMemo } from 'react';
import type { CampaignSummary, Library } from '../../server/api.ts';
import { newestFirst } from '../data/run-index.ts';
import { campaignColumns, RUN_COLUMNS } from './columns.tsx';
import { filterCampaigns, filterRuns, type Filter, type Listed } from './filter.ts';
import { sorted, type Column } from './list-table.tsx';

interface Rows {
  /** Every run, ended or not. */
  all: Listed[];
  runs: Listed[];
  campaigns: CampaignSummary[];
  /** For the campaigns. */
  columns: Column<CampaignSummary>[];
}

/** The library's two lists, filtered and sorted. */
export function useRows(library: Library, filter: Filter, sort: string): Rows {
  const { all, columns } = useMemo(() => {
    const byId = new Map(library.runs.map((run) => [run.id, run]));
    return {
      all: newestFirst<Listed>([...library.open, ...library.runs]),
      columns: campaignColumns((id) => byId.get(id)),
    };
  }, [library]);
  return useMemo(() => {
    const runs = sorted(filterRuns(all, filter), RUN_COLUMNS, sort);
    return { all, columns, runs, campaigns: sorted(filterCampaigns(library.campaigns, runs, filter), columns, sort) };
  }, [library, all, columns, filter, sort]);
}
