import { Play } from 'lucide-react';
import type { ReactNode } from 'react';
import { jobLink } from '../data/job-list.ts';
import { useWorkspace } from '../data/workspace.ts';
import { toastError } from '../parts/toast.tsx';
import { go } from '../route.ts';
import { useWork } from './use-work.ts';

/** Records the demo, and goes to watch it. */
export function DemoButton(): ReactNode {
  const { source } = useWorkspace();
  const { busy, run } = useWork(toastError);
  return (
    <button
      className="control primary"
      disabled={busy}
      onClick={() => run(async () => go(jobLink((await source.call('startDemo')).id)))}
    >
      <Play />
      Run the demo
    </button>
  );
}
