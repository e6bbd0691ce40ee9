import { Columns2 } from 'lucide-react';
import { useCallback, useState, type ReactNode } from 'react';
import type { Campaign } from '../../core/campaign.ts';
import { failed, reasonOf, type RunGroup } from '../../core/groups.ts';
import { describeParting } from '../../core/parting.ts';
import { describeTally } from '../../core/rates.ts';
import { useLoad } from '../data/use-load.ts';
import { useWorkspace } from '../data/workspace.ts';
import { LabelBadge, OutcomeBadge } from '../parts/badges.tsx';
import { compareLink } from './compare-link.ts';
import { Partings } from './parting.tsx';
import { Chips, type Numbered } from './result-grid.tsx';

/** Each costs the lab the reading of many runs. */
const FIRST_SHOWN = 4;

/** The failures by signature, each with where it parts from a run that passed. */
export function FailureGroups({ campaign, results }: { campaign: Campaign; results: Numbered[] }): ReactNode {
  const [all, setAll] = useState(false);
  const groups = campaign.groups.filter(failed);
  if (groups.length === 0) return null;
  return (
    <section className="failure-groups" aria-label="Failures by signature">
      <h2>Failures by signature</h2>
      <ul>
        {(all ? groups : groups.slice(0, FIRST_SHOWN)).map((group) => (
          <li key={group.runs[0]}>
            <Signature group={group} campaign={campaign} results={results} />
            <WhereItParts group={group} campaign={campaign} results={results} />
          </li>
        ))}
      </ul>
      {!all && groups.length > FIRST_SHOWN && (
        <button className="link" onClick={() => setAll(true)}>
          Show all {groups.length} groups
        </button>
      )}
    </section>
  );
}

interface GroupProps {
  group: RunGroup;
  campaign: Campaign;
  results: Numbered[];
}

function Signature({ group, campaign, results }: GroupProps): ReactNode {
  const members = new Set(group.runs);
  const detail = group.pattern ? group.target : reasonOf(group);
  return (
    <div>
      <p className="line">
        <strong>{describeTally({ count: members.size, of: campaign.valid })}</strong>
        <OutcomeBadge outcome={group.outcome} />
        <LabelBadge pattern={group.pattern} />
        {group.reproduces && <span className="tag">as recorded</span>}
      </p>
      {campaign.tasks.length > 1 && <p>{group.task}</p>}
      {detail && <p className="muted">{group.pattern ? `Target: ${detail}` : detail}</p>}
      <Chips results={results.filter(({ id }) => members.has(id))} />
    </div>
  );
}

function WhereItParts({ group, campaign, results }: GroupProps): ReactNode {
  const { source } = useWorkspace();
  const { id, running, passed } = campaign;
  const [run = ''] = group.runs;
  const load = useCallback(() => source.call('explainGroup', { campaign: id, run }), [source, id, run]);
  // While runs come in, only the first that passes is worth asking again for.
  const { value: alignment, error } = useLoad(load, running ? -Math.sign(passed) : results.length);
  if (error !== undefined) return <p className="problem">{error}</p>;
  if (alignment === undefined) return <p className="muted">Lining it up with a run that passed…</p>;
  if (alignment === null) return <p className="muted">No run of this task has passed, so none can be set beside it.</p>;
  const nameOf = (other: string): string => `Run ${results.find((each) => each.id === other)?.number ?? other}`;
  const [failing, passing] = alignment.runs;
  const linkTo = (step?: number): string => compareLink(failing, passing, step);
  return (
    <div>
      <div className="line">
        <strong>{describeParting(alignment)}</strong>
        <a className="control push" href={linkTo(alignment.partings[0]?.step)}>
          <Columns2 />
          Side by side
        </a>
      </div>
      <Partings
        alignment={alignment}
        names={[`${nameOf(failing)}, ${group.outcome}`, `${nameOf(passing)}, passed`]}
        linkTo={linkTo}
      />
    </div>
  );
}
