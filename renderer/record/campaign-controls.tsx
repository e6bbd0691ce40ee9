import type { ReactNode } from 'react';
import type { CampaignDetail } from '../../server/api.ts';
import { useField } from '../data/store.ts';
import { useWorkspace } from '../data/workspace.ts';
import { toastError } from '../parts/toast.tsx';
import { CancelButton, STARTED_ELSEWHERE, WatchLink } from './job-controls.tsx';
import { ResumeButton } from './resume-button.tsx';

/** Progress and cancel, for one line of a heading. Once the campaign has ended, the way to go on with it. */
export function CampaignControls({ detail: { campaign } }: { detail: CampaignDetail }): ReactNode {
  const { source, jobs } = useWorkspace();
  const job = useField(jobs, 'jobs').find(
    (each) => each.campaign?.id === campaign.id || each.investigation?.campaigns.includes(campaign.id),
  );
  if (!campaign.running) return campaign.resumable && !source.inline && <ResumeButton campaign={campaign} />;
  return (
    <span className="line" role="group" aria-label="Under way">
      <progress aria-label="Progress" value={campaign.runs.length} max={campaign.planned} />
      <span className="clip" title={job ? undefined : STARTED_ELSEWHERE}>
        {campaign.runs.length} of {campaign.planned} ended
      </span>
      {job && (
        <>
          <WatchLink job={job} />
          <CancelButton job={job} onClick={() => void source.call('stopJob', { job: job.id }).catch(toastError)} />
        </>
      )}
    </span>
  );
}
