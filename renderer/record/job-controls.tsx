import { CircleStop, Eye } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Job } from '../../server/work/api.ts';
import { jobLink } from '../data/job-list.ts';

export const STARTED_ELSEWHERE = 'It was started outside this app. Ctrl-C in its terminal stops it.';

export function WatchLink({ job }: { job: Job }): ReactNode {
  return (
    <a className="control" href={jobLink(job.id)}>
      <Eye />
      Watch
    </a>
  );
}

export function CancelButton({ job, title, onClick }: { job: Job; title?: string; onClick: () => void }): ReactNode {
  return (
    <button className="control" disabled={job.state === 'stopping'} title={title} onClick={onClick}>
      <CircleStop />
      {job.state === 'stopping' ? 'Stopping…' : 'Cancel'}
    </button>
  );
}
