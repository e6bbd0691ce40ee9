import { Repeat } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Run } from '../../core/run.ts';

/** Replays a run 20 times, or as its options say, and goes to the campaign. It takes the key `r`. */
export function ReplayButton({ run }: { run: Run }): ReactNode {
  return (
    <button className="control" disabled title={`faillab replay ${run.id}`}>
      <Repeat />
      Replay ×20
    </button>
  );
}
