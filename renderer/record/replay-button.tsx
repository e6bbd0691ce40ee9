import { Repeat, SlidersHorizontal } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Run } from '../../core/run.ts';
import { DEFAULT_RUNS } from '../../core/task.ts';
import type { ReplaySetup } from '../../server/work/api.ts';
import { useWorkspace } from '../data/workspace.ts';
import { useShortcuts } from '../parts/keys.ts';
import { toastError } from '../parts/toast.tsx';
import { ReplayDialog } from './replay-dialog.tsx';
import { startReplay } from './start-replay.ts';
import { useWork } from './use-work.ts';
import './replay-button.css';

/** Replays a run 20 times, or as its options say, and goes to the campaign. The key `r` opens the options. */
export function ReplayButton({ run }: { run: Run }): ReactNode {
  const { source } = useWorkspace();
  const [asking, setAsking] = useState(false);
  const work = useWork(toastError);
  const usual: ReplaySetup = { run: run.id, count: '', timeout: '', command: '', folder: '', upstream: '' };
  const replay = (): void =>
    work.run(async () => {
      const { problems, hostWarning, liveWarning } = await source.call('previewReplay', usual);
      // The options are where a problem is shown, and can be mended.
      if ((hostWarning ?? liveWarning) !== undefined || Object.keys(problems).length > 0) setAsking(true);
      else await startReplay(source, usual);
    });
  useShortcuts([{ keys: { r: () => setAsking(true) }, hint: ['R', 'replay'] }]);
  return (
    <span className="replay-button">
      <button className="control" disabled={work.busy} onClick={replay}>
        <Repeat />
        Replay ×{DEFAULT_RUNS}
      </button>
      <button
        className="control"
        aria-label="Replay options"
        title="Mode, count, network and faults (r)"
        aria-haspopup="dialog"
        onClick={() => setAsking(true)}
      >
        <SlidersHorizontal />
      </button>
      {asking && <ReplayDialog usual={usual} onClose={() => setAsking(false)} />}
    </span>
  );
}
