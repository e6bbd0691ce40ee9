import { Check, CircleStop } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import type { Job } from '../../../server/work/api.ts';
import { describeJob, isUnderWay } from '../../data/job-list.ts';
import { useField } from '../../data/store.ts';
import { useWorkspace } from '../../data/workspace.ts';
import { MOD, useShortcuts } from '../../parts/keys.ts';
import { Blank } from '../../parts/notice.tsx';
import { Page } from '../../parts/page.tsx';
import { useLabAway } from '../../parts/status.tsx';
import { toastError } from '../../parts/toast.tsx';
import { LIBRARY_LINK } from '../../route.ts';
import { handOf } from './hand.ts';
import { useJobFeed } from './job-feed.ts';
import { JobResult } from './job-result.tsx';
import { LiveSteps } from './live-steps.tsx';
import { Mirror } from './mirror.tsx';
import './job-page.css';

export function JobPage({ id }: { id: string }): ReactNode {
  const feed = useJobFeed(id);
  const [job, error] = [useField(feed, 'job'), useField(feed, 'error')];
  const away = useLabAway();
  if (error !== undefined || !job)
    return (
      <Page trail={[{ label: 'Job' }]}>
        {error !== undefined && (
          <Blank title="This job has ended">
            <p>{error}</p>
            <p>
              <a href={LIBRARY_LINK}>Go to the runs</a>
            </p>
          </Blank>
        )}
      </Page>
    );
  const live = isUnderWay(job) && !away;
  return (
    <Page trail={[{ label: job.task }]}>
      <div className="page-heading line">
        <h1 className="clip">{job.task}</h1>
        <span className="tag">{job.surface}</span>
        <span className="clip" title={job.instruction}>
          {job.instruction}
        </span>
        <span className="push line" role="status" aria-label="State">
          {live && <span className="live-dot" />}
          {isUnderWay(job) && away ? 'Out of touch' : describeJob(job)}
        </span>
        {live && job.state === 'running' && job.since !== undefined && <Clock since={job.since} />}
        {live && <Controls job={job} />}
      </div>
      <div className="job">
        <Mirror job={job} feed={feed} live={live} />
        <div className="job-side">
          <JobResult job={job} />
          <LiveSteps job={job} feed={feed} />
        </div>
      </div>
    </Page>
  );
}

function Controls({ job }: { job: Job }): ReactNode {
  const { source } = useWorkspace();
  const ask = (name: 'stopJob' | 'finishJob') => () => void source.call(name, { job: job.id }).catch(toastError);
  const mayFinish = job.kind === 'hand' && job.state === 'running';
  const finish = (): void => void handOf(source, job.id).sent().then(ask('finishJob'));
  useShortcuts([
    ...(mayFinish
      ? [{ keys: { 'Mod+Enter': finish }, hint: [`${MOD}+Enter`, 'finish and judge'] as [string, string] }]
      : []),
    { keys: { 'Mod+.': ask('stopJob') }, hint: [`${MOD}+.`, 'stop'] },
  ]);
  return (
    <>
      <button
        className="control"
        disabled={job.state === 'stopping'}
        title="Ends it now, as interrupted"
        onClick={ask('stopJob')}
      >
        <CircleStop />
        Stop
      </button>
      {job.kind === 'hand' && (
        <button className="control primary" disabled={!mayFinish} onClick={finish}>
          <Check />
          Finish and judge
        </button>
      )}
    </>
  );
}

function Clock({ since }: { since: number }): ReactNode {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 250);
    return () => clearInterval(timer);
  }, []);
  const seconds = Math.max(0, Math.floor((now - since) / 1000));
  return <span className="muted">{`${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')}`}</span>;
}
