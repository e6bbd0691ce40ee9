import type { ReactNode } from 'react';
import { describeReplaced, type Campaign } from '../../core/campaign.ts';
import { useField } from '../data/store.ts';
import { useWorkspace } from '../data/workspace.ts';
import { OutcomeBadge } from '../parts/badges.tsx';
import { runLink } from '../route.ts';
import './replaced-runs.css';

/** The invalid and interrupted runs that others took the place of. */
export function ReplacedRuns({ campaign: { replaced } }: { campaign: Campaign }): ReactNode {
  const library = useField(useWorkspace().index, 'library');
  const summary = describeReplaced(replaced);
  if (!summary) return null;
  const here = new Set(library?.runs.map(({ id }) => id));
  return (
    <section className="replaced-runs" aria-label="Made again">
      <h2>Made again</h2>
      <p className="muted">{summary}. Only the last try of each counts.</p>
      {replaced.map(({ id, place, outcome, problem }) => (
        <p key={id} className="line">
          <span className="muted">#{place}</span>
          {here.has(id) ? <a href={runLink(id)}>{id}</a> : id}
          <OutcomeBadge outcome={outcome} silent={false} />
          <span className="clip" title={problem}>
            {problem}
          </span>
        </p>
      ))}
    </section>
  );
}
