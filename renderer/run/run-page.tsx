import { Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import type { RunDetail } from '../../server/api.ts';
import { useField } from '../data/store.ts';
import { useWorkspace } from '../data/workspace.ts';
import { ExportButton } from '../exporting/export-button.tsx';
import { InvestigateButton } from '../investigating/investigate-button.tsx';
import { deleteAfterAsking } from '../library/deleting.tsx';
import type { Shortcut } from '../parts/keys.ts';
import { Blank } from '../parts/notice.tsx';
import { Page } from '../parts/page.tsx';
import { ReplayButton } from '../record/replay-button.tsx';
import { campaignLink, go, LIBRARY_LINK } from '../route.ts';
import { RunFrame } from './run-frame.tsx';
import { useRun } from './use-run.ts';

export function RunPage({ id }: { id: string }): ReactNode {
  const { value, error } = useRun(id);
  const recording = useField(useWorkspace().index, 'library')?.open.some((run) => run.id === id);
  if (value) return <EndedRun {...value} />;
  return (
    <Page trail={[{ label: `Run ${id}` }]}>
      {recording ? (
        <Blank title="This run is still being recorded">It opens here when it ends.</Blank>
      ) : (
        error && <Blank title="This run cannot be shown">{error}</Blank>
      )}
    </Page>
  );
}

function EndedRun({ run, events }: RunDetail): ReactNode {
  const workspace = useWorkspace();
  const remove = async (): Promise<void> => {
    if (await deleteAfterAsking(workspace, { runs: [run.id] }))
      go(run.campaign ? campaignLink(run.campaign) : LIBRARY_LINK);
  };
  const shortcuts: Shortcut[] = [
    { keys: { Delete: () => void remove() }, hint: ['Del', 'delete this run'], quiet: true },
  ];
  const actions = (
    <>
      {!run.converted && <ReplayButton run={run} />}
      {!run.converted && <InvestigateButton run={run} />}
      <ExportButton kind="run" id={run.id} />
      <button className="icon-button" aria-label="Delete this run" title="Delete" onClick={() => void remove()}>
        <Trash2 />
      </button>
    </>
  );
  return <RunFrame run={run} events={events} actions={actions} shortcuts={shortcuts} />;
}
