import { Microscope } from 'lucide-react';
import { useCallback, type ReactNode } from 'react';
import { INVESTIGATION_NAMES, type Investigation } from '../../core/investigation.ts';
import { useField } from '../data/store.ts';
import { useLoad } from '../data/use-load.ts';
import { useTopic } from '../data/use-topic.ts';
import { useWorkspace } from '../data/workspace.ts';
import { LabelBadge, OutcomeBadge } from '../parts/badges.tsx';
import { MOD, useShortcuts } from '../parts/keys.ts';
import { Blank, Notice } from '../parts/notice.tsx';
import { Page } from '../parts/page.tsx';
import { toastError } from '../parts/toast.tsx';
import { countOf, describeRate, formatDate } from '../parts/wording.ts';
import { CancelButton, STARTED_ELSEWHERE, WatchLink } from '../record/job-controls.tsx';
import { campaignLink, runLink } from '../route.ts';
import { useRun } from '../run/use-run.ts';
import { InvestigateButton } from './investigate-button.tsx';
import { headlineOf, InvestigationList } from './investigation-list.tsx';
import { MinimizeView } from './minimize-view.tsx';
import { StressView } from './stress-view.tsx';
import { TriageView } from './triage-view.tsx';
import { useInvestigations } from './use-investigations.ts';

export function InvestigationPage({ id }: { id: string }): ReactNode {
  const { source } = useWorkspace();
  const load = useCallback(() => source.call('investigation', { id }), [source, id]);
  const { value, error } = useLoad(load, useTopic('investigations'));
  const trail = value
    ? [
        { label: `Run ${value.source}`, link: runLink(value.source) },
        { label: `${INVESTIGATION_NAMES[value.kind]} ${id}` },
      ]
    : [{ label: `Investigation ${id}` }];
  return (
    <Page trail={trail} aside={value && formatDate(value.createdAt)}>
      {error && <Blank title="This investigation cannot be shown">{error}</Blank>}
      {value && <InvestigationView investigation={value} />}
    </Page>
  );
}

function InvestigationView({ investigation }: { investigation: Investigation }): ReactNode {
  const { id, kind, source, ended, problem, report } = investigation;
  const { value, error } = useRun(source);
  const run = value?.run;
  const others = useInvestigations(source).filter((each) => each.id !== id);
  return (
    <>
      <div className="page-heading line">
        <Microscope className="muted" />
        <h1 className="clip">
          {INVESTIGATION_NAMES[kind]}
          {run && ` of ${run.task}`}
        </h1>
        {run && <OutcomeBadge outcome={run.outcome} silent={run.silent} />}
        {run && <LabelBadge pattern={run.primary} />}
        <span className="push line">
          {!ended && <Controls id={id} />}
          {ended && run && <InvestigateButton run={run} />}
        </span>
      </div>
      {error && <Notice tone="warn">The run that this is about cannot be read. {error}</Notice>}
      {problem !== undefined && <Notice tone="bad">{problem}</Notice>}
      <div className="investigation">
        <div>
          {(report || !ended) && (
            <p className="investigation-headline" role="status" aria-label="Conclusion">
              {headlineOf(investigation)}
            </p>
          )}
          {!report && <SoFar investigation={investigation} />}
          {kind === 'triage' && report && <TriageView report={report} run={run} />}
          {kind === 'stress' && report && <StressView report={report} run={run} />}
          {kind === 'minimize' && report && <MinimizeView report={report} run={run} />}
          <InvestigationList title="Also about this run" items={others} />
        </div>
      </div>
    </>
  );
}

function Controls({ id }: { id: string }): ReactNode {
  const { source, jobs } = useWorkspace();
  const job = useField(jobs, 'jobs').find((each) => each.id === id);
  const stop = (): void => void source.call('stopJob', { job: id }).catch(toastError);
  useShortcuts(job ? [{ keys: { 'Mod+.': stop }, hint: [`${MOD}+.`, 'stop'] }] : []);
  if (!job) return <span className="muted">{STARTED_ELSEWHERE}</span>;
  return (
    <>
      {job.run !== undefined && <WatchLink job={job} />}
      <CancelButton job={job} title="Ends it now, and reports what is known so far" onClick={stop} />
    </>
  );
}

/** All that there is to show while there is no report. */
function SoFar({ investigation: { progress, campaigns, ended } }: { investigation: Investigation }): ReactNode {
  const { done, total } = progress;
  const listed = useField(useWorkspace().index, 'library')?.campaigns ?? [];
  const begun = campaigns.flatMap((id) => listed.find((each) => each.id === id) ?? []);
  return (
    <>
      <p className="line">
        {!ended && (
          <progress aria-label="Progress" value={total === null ? undefined : done} max={total ?? undefined} />
        )}
        {countOf(done, 'run')} ended{total !== null && `, of ${total} at most`}
      </p>
      {begun.length > 0 && (
        <table className="investigation-table" aria-label="Campaigns">
          <thead>
            <tr>
              <th>Campaign</th>
              <th>Mode</th>
              <th>Ended</th>
              <th>Result</th>
            </tr>
          </thead>
          <tbody>
            {begun.map((campaign) => (
              <tr key={campaign.id}>
                <td>
                  <a className="mono" href={campaignLink(campaign.id)}>
                    {campaign.id}
                  </a>
                </td>
                <td>{campaign.mode}</td>
                <td>
                  {campaign.runs.length} of {campaign.planned}
                </td>
                <td>{campaign.valid > 0 && describeRate(campaign)}</td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
    </>
  );
}
