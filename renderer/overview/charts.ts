import { chanceText } from '../../core/rates.ts';
import { UNEXPLAINED, type GroupRow, type Report, type ShareRow, type TaskRow } from '../../core/report.ts';
import type { Outcome } from '../../core/run.ts';
import { PATTERNS, PHASES, type PatternId } from '../../core/taxonomy.ts';
import type { RunSummary } from '../../server/api.ts';
import { runsLink, type Filter } from '../library/filter.ts';
import { OUTCOMES, phaseTone } from '../parts/badges.tsx';
import type { BarRow } from './bar-chart.tsx';

export interface Chart {
  title: string;
  /** What its shares are of. */
  of: string;
  rows: BarRow[];
}

/** Leads from a report's rows to the library, filtered to just the runs that each counts. */
export class Links {
  private readonly counted: Filter;
  private readonly runs: Map<string, RunSummary>;

  /** `filter` gave `runs`, of which the report may have left the replays out. */
  constructor(report: Report, runs: RunSummary[], filter: Filter) {
    this.counted = { ...filter, outcome: 'valid', ...(report.leftOut.replays.length > 0 && { mode: 'live' }) };
    this.runs = new Map(runs.map((run) => [run.id, run]));
  }

  to(filter: Filter = {}): string {
    return runsLink({ ...this.counted, ...filter });
  }

  /** The judged runs of a row that is about one agent. A report keeps an agent's modes apart. */
  toAgent({ runs: [first = ''] }: { runs: string[] }, filter: Filter = {}): string {
    const { agent, mode } = this.runs.get(first) ?? {};
    return this.to({ agent, mode, oracle: 'yes', ...filter });
  }
}

export function chartsOf(report: Report, links: Links): Chart[] {
  const causes = (rows: ShareRow[], valueOf: (key: string) => string, toneOf: (key: string) => string): BarRow[] =>
    rows
      .filter(({ count }) => count > 0)
      .sort((a, b) => b.count - a.count)
      .map((row) => {
        const [pattern, tone] = row.key === UNEXPLAINED ? [UNEXPLAINED, 'muted'] : [valueOf(row.key), toneOf(row.key)];
        return {
          name: row.name,
          share: row,
          silent: row.silent,
          tone,
          link: links.to({ outcome: 'failure', pattern }),
        };
      });
  const outcomes = report.byOutcome
    .filter(({ count }) => count > 0)
    .map((row): BarRow => {
      const { name, tone } = OUTCOMES[row.key as Outcome];
      return { name, share: row, silent: row.silent, tone, link: links.to({ outcome: row.key }) };
    });
  const phaseOf = (key: string): string => `phase-${key}`;
  const firstPhaseOf = (key: string): string =>
    phaseOf(Object.entries(PHASES).find(([, { category }]) => category === key)?.[0] ?? '');
  const agents = report.byAgent.toSorted((a, b) => b.runs.length - a.runs.length);
  const tasks = report.byTask.toSorted((a, b) => (a.passed.rate ?? 0) - (b.passed.rate ?? 0));
  const charts: Chart[] = [
    { title: 'Outcomes', of: 'of the runs', rows: outcomes },
    {
      title: 'Patterns',
      of: 'of the failures, by primary finding',
      rows: causes(report.byPattern, String, (key) => phaseTone(key as PatternId)),
    },
    { title: 'Phases', of: 'of the failures', rows: causes(report.byPhase, phaseOf, phaseOf) },
    { title: 'Categories', of: 'of the failures', rows: causes(report.byCategory, String, firstPhaseOf) },
    {
      title: 'Surfaces',
      of: 'pass rate of the judged runs',
      rows: report.bySurface.map((row) => groupRow(row, links.to({ surface: row.key, oracle: 'yes' }))),
    },
    {
      title: 'Agents',
      of: 'pass rate of the judged runs',
      rows: agents.map((row) => groupRow(row, links.toAgent(row))),
    },
    { title: 'Tasks', of: 'pass rate for each agent, lowest first', rows: tasks.map((row) => taskRow(row, links)) },
  ];
  return charts.filter(({ rows }) => rows.length > 0);
}

function groupRow({ key, passed, failures, silent, topPattern }: GroupRow, link: string): BarRow {
  const notes = [
    failures.count > 0 && `${silent.count} of ${failures.count} silent`,
    topPattern && `top: ${PATTERNS[topPattern].name}`,
  ];
  return { name: key, note: notes.filter(Boolean).join(', '), share: passed, tone: 'good', link };
}

function taskRow(row: TaskRow, links: Links): BarRow {
  const { task, agent, passed, byK } = row;
  const most = byK.findLast(({ k }) => k > 1 && k <= 5);
  const tries = most && `pass@${most.k} ${chanceText(most, 'passAt')}, pass^${most.k} ${chanceText(most, 'passAll')}`;
  return {
    name: task,
    note: [agent, tries].filter(Boolean).join(', '),
    share: passed,
    tone: 'good',
    link: links.toAgent(row, { task }),
  };
}
