import { Play } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Campaign } from '../../core/campaign.ts';
import { jobLink } from '../data/job-list.ts';
import { useWorkspace } from '../data/workspace.ts';
import { confirm } from '../parts/confirm.tsx';
import { useShortcuts } from '../parts/keys.ts';
import { toastError } from '../parts/toast.tsx';
import { countOf } from '../parts/wording.ts';
import { go } from '../route.ts';
import { askConsent } from './host-consent.ts';
import { useWork } from './use-work.ts';

/** Makes the runs that a stopped campaign lacks. It asks first where they cost money, or something has changed. */
export function ResumeButton({ campaign: { id: campaign, planned, valid } }: { campaign: Campaign }): ReactNode {
  const { source } = useWorkspace();
  const work = useWork(toastError);
  const resume = (): void =>
    work.run(async () => {
      const preview = await source.call('previewResume', { campaign });
      const body = [...preview.changes, ...preview.traffic].join(' ');
      const title = `Make ${countOf(preview.left, 'more run')}?`;
      if (body && !(await confirm({ title, body, action: 'Resume' }))) return;
      const consent = await askConsent(preview);
      const job = consent && (await source.call('startResume', { campaign, ...consent }));
      // With no campaign it has failed already, and its own page says why.
      if (job && !job.campaign) go(jobLink(job.id));
    });
  useShortcuts([{ keys: { r: resume }, hint: ['R', 'resume'] }]);
  return (
    <button
      className="control primary"
      title={`Make the ${countOf(planned - valid, 'run')} that it lacks (R)`}
      disabled={work.busy}
      onClick={resume}
    >
      <Play />
      Resume
    </button>
  );
}
