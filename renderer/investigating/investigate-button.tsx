import { Microscope } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Run } from '../../core/run.ts';
import { useShortcuts } from '../parts/keys.ts';
import { InvestigateDialog, type Preset } from './investigate-dialog.tsx';
import { useInvestigations } from './use-investigations.ts';

/** Opens the ways from a failure to its fix, and what has been found so far. So does the key `i`. */
export function InvestigateButton({ run, preset }: { run: Run; preset?: Preset }): ReactNode {
  const [open, setOpen] = useState(false);
  const { length } = useInvestigations(run.id);
  useShortcuts([{ keys: { i: () => setOpen(true) }, hint: ['I', 'investigate'] }]);
  return (
    <>
      <button
        className="control"
        title="Triage, stress, minimise, or check a fix (i)"
        aria-haspopup="dialog"
        onClick={() => setOpen(true)}
      >
        <Microscope />
        Investigate
        {length > 0 && <span className="tag">{length}</span>}
      </button>
      {open && <InvestigateDialog run={run} preset={preset} onClose={() => setOpen(false)} />}
    </>
  );
}
