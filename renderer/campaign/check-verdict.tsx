import { CircleCheck, CircleHelp, CircleX, FileDown, Scale } from 'lucide-react';
import { useCallback, type ReactNode } from 'react';
import { NO_BASELINE } from '../../core/check.ts';
import { failed } from '../../core/groups.ts';
import type { CampaignDetail } from '../../server/api.ts';
import { useLoad } from '../data/use-load.ts';
import { useWorkspace } from '../data/workspace.ts';
import { download } from '../parts/download.ts';
import { Notice } from '../parts/notice.tsx';
import { toastError } from '../parts/toast.tsx';
import { usePlace } from '../route.ts';
import { ratesLink } from './compare-link.ts';

const LOOKS = {
  pass: { tone: 'good', Icon: CircleCheck },
  fail: { tone: 'bad', Icon: CircleX },
  unknown: { tone: 'warn', Icon: CircleHelp },
};

/** What `--check` makes of a campaign: of one that was started as a check, or that had another agent than its source. */
export function CheckVerdictBar({ detail: { campaign, source } }: { detail: CampaignDetail }): ReactNode {
  const asked = usePlace().query.has('check');
  const agent = campaign.runs[0]?.agent;
  const changed = source && failed(source) && agent && JSON.stringify(agent) !== JSON.stringify(source.agent);
  const stopped = campaign.runs.some(({ outcome }) => outcome === 'interrupted');
  if (campaign.running || !(asked || changed)) return null;
  if (stopped) return <Notice tone="muted">This check was stopped before its end, so it has no verdict.</Notice>;
  return <Verdict id={campaign.id} runs={campaign.runs.length} replaysFailure={source !== null && failed(source)} />;
}

function Verdict({ id, runs, replaysFailure }: { id: string; runs: number; replaysFailure: boolean }): ReactNode {
  const { source } = useWorkspace();
  const load = useCallback(() => source.call('checkCampaign', { campaign: id }), [source, id]);
  const { value, error } = useLoad(load, runs);
  if (!value) return error && <Notice tone="bad">{error}</Notice>;
  const { verdict, title, reason, baseline } = value;
  const { tone, Icon } = LOOKS[verdict];
  const save = async (): Promise<void> => {
    const { xml } = await source.call('junitReport', { campaign: id });
    download(`junit-${id}.xml`, new Blob([xml], { type: 'application/xml' }));
  };
  return (
    <section className="notice check-verdict" data-tone={tone} aria-label="Check">
      <Icon />
      <p className="grow">
        <strong className="toned">{title}:</strong> {reason}
        {verdict === 'pass' && replaysFailure && !baseline && ` ${NO_BASELINE}`}
      </p>
      {baseline && (
        <a className="control" href={ratesLink(baseline, id)}>
          <Scale />
          Compare with before
        </a>
      )}
      <button className="control" onClick={() => void save().catch(toastError)}>
        <FileDown />
        JUnit report
      </button>
    </section>
  );
}
