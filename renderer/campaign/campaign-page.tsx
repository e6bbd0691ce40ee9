import { Layers } from 'lucide-react';
import { useCallback, type ReactNode } from 'react';
import type { CampaignDetail } from '../../server/api.ts';
import { useField } from '../data/store.ts';
import { useLoad } from '../data/use-load.ts';
import { useWorkspace } from '../data/workspace.ts';
import { LabelBadge, OutcomeBadge } from '../parts/badges.tsx';
import type { Shortcut } from '../parts/keys.ts';
import { Blank, Notice } from '../parts/notice.tsx';
import { Page } from '../parts/page.tsx';
import { countOf, formatDate, MODES } from '../parts/wording.ts';
import { runLink } from '../route.ts';
import { Rate } from './rate.tsx';
import { ResultGroups } from './result-groups.tsx';
import { ResultTable } from './result-table.tsx';
import './campaign-page.css';

const SHORTCUTS: Shortcut[] = [
  {
    keys: {
      ArrowUp: () => moveFocus(-1),
      k: () => moveFocus(-1),
      ArrowDown: () => moveFocus(1),
      j: () => moveFocus(1),
    },
    hint: ['↑ ↓', 'move'],
  },
  { keys: {}, hint: ['Enter', 'open'] },
];

export function CampaignPage({ id }: { id: string }): ReactNode {
  const { source, index } = useWorkspace();
  const load = useCallback(() => source.campaign(id), [source, id]);
  const { value, error } = useLoad(load, useField(index, 'revision'));
  return (
    <Page
      trail={[{ label: `Campaign ${id}` }]}
      shortcuts={SHORTCUTS}
      aside={value && formatDate(value.campaign.createdAt)}
    >
      {error && <Blank title="This campaign cannot be shown">{error}</Blank>}
      {value && <CampaignView {...value} />}
    </Page>
  );
}

function CampaignView({ campaign, source, planned }: CampaignDetail): ReactNode {
  const { tasks, mode, runs, running } = campaign;
  const ended = new Map(runs.map((run) => [run.id, run]));
  const results = planned.flatMap((id, index) => {
    const run = ended.get(id);
    return run ? [{ number: index + 1, run }] : [];
  });
  const progress = `${runs.length} of ${countOf(planned.length, 'run')}`;
  return (
    <>
      <div className="page-heading line">
        <Layers className="muted" />
        <h1 className="clip">{tasks.join(', ')}</h1>
        <span className="muted">{countOf(planned.length, campaign.source === null ? 'run' : `${mode} replay`)}</span>
        {running && (
          <span className="push line" role="status">
            Running: {progress} ended
            <progress value={runs.length} max={planned.length} aria-label="Runs ended" />
          </span>
        )}
      </div>
      {!running && runs.length < planned.length && (
        <Notice tone="warn">Only {progress} are here. The others never started, or were removed.</Notice>
      )}
      <div className="campaign">
        <div className="campaign-summary">
          <section aria-label="Rate">
            <Rate campaign={campaign} />
            <p className="muted">{MODES[mode]}</p>
            {source && (
              <p className="line campaign-source">
                <a href={runLink(source.id)}>Source run {source.id}</a>
                <OutcomeBadge outcome={source.outcome} silent={source.silent} />
                <LabelBadge pattern={source.primary} />
              </p>
            )}
            {campaign.source !== null && !source && (
              <p className="toned" data-tone="warn">
                Its source run, {campaign.source}, is not in this lab, so no replay can count as reproducing it.
              </p>
            )}
          </section>
          <ResultGroups results={results} />
        </div>
        {results.length > 0 && <ResultTable campaign={campaign} results={results} />}
      </div>
    </>
  );
}

function moveFocus(by: number): void {
  const links = [...document.querySelectorAll<HTMLElement>('.results a')];
  const at = links.findIndex((link) => link === document.activeElement);
  links[at < 0 ? 0 : at + by]?.focus();
}
