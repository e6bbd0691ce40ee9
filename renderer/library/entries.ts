import { PATTERNS, type PatternId } from '../../core/taxonomy.ts';
import type { CampaignSummary, Library, OpenRun, RunSummary } from '../../server/api.ts';
import type { View } from '../data/view-state.ts';
import { campaignLink, runLink } from '../route.ts';

/** A line of the list. */
export type Entry = {
  id: string;
  createdAt: string;
  link: string;
  /** The ended runs that it stands for. */
  runs: RunSummary[];
  /** What the text filter searches, in lower case. */
  words: string;
} & (
  { kind: 'run'; run: RunSummary } | { kind: 'open'; run: OpenRun } | { kind: 'campaign'; campaign: CampaignSummary }
);

export type Filter = Pick<View, 'text' | 'outcome' | 'label'>;

/** Newest first. A run is listed through its campaign, unless that cannot be read. */
export function entriesOf({ runs, open, campaigns }: Library): Entry[] {
  const byId = new Map(runs.map((run) => [run.id, run]));
  const listed = new Set(campaigns.map(({ id }) => id));
  const alone = ({ campaign }: OpenRun): boolean => campaign === null || !listed.has(campaign);
  const common = (run: OpenRun): Pick<Entry, 'id' | 'createdAt' | 'link'> => {
    return { id: run.id, createdAt: run.createdAt, link: runLink(run.id) };
  };
  return [
    ...runs.filter(alone).map((run): Entry => ({ ...common(run), kind: 'run', run, runs: [run], words: wordsOf(run) })),
    ...open.filter(alone).map((run): Entry => ({ ...common(run), kind: 'open', run, runs: [], words: wordsOf(run) })),
    ...campaigns.map((campaign): Entry => {
      const { id, createdAt, mode, tasks, source } = campaign;
      const members = campaign.runs.flatMap((each) => byId.get(each) ?? []);
      const words = ['campaign', id, mode, source, ...tasks, ...members.map(wordsOf)].join(' ').toLowerCase();
      return { kind: 'campaign', campaign, id, createdAt, link: campaignLink(id), runs: members, words };
    }),
  ].sort((a, b) => b.createdAt.localeCompare(a.createdAt));
}

/** A campaign is kept if any one of its runs has both the outcome and the label. */
export function filterEntries(entries: Entry[], { text, outcome, label }: Filter): Entry[] {
  const terms = text.toLowerCase().split(/\s+/);
  const fits = (run: RunSummary): boolean => (!outcome || run.outcome === outcome) && (!label || run.primary === label);
  return entries.filter(
    ({ words, runs }) => terms.every((term) => words.includes(term)) && ((!outcome && !label) || runs.some(fits)),
  );
}

/** The commonest first. */
export function labelsOf(runs: RunSummary[]): PatternId[] {
  const counts = new Map<PatternId, number>();
  for (const { primary } of runs) if (primary) counts.set(primary, (counts.get(primary) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1]).map(([pattern]) => pattern);
}

function wordsOf({ id, task, instruction, surface, outcome, silent, primary }: OpenRun & Partial<RunSummary>): string {
  const label = primary && `${primary} ${PATTERNS[primary].name}`;
  return [id, task, instruction, surface, outcome, silent ? 'silent' : '', label].join(' ').toLowerCase();
}
