import { Share } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { useShortcuts } from '../parts/keys.ts';
import { ExportDialog, type Exported } from './export-dialog.tsx';

export function ExportButton(exported: Exported): ReactNode {
  const [open, setOpen] = useState(false);
  useShortcuts([{ keys: { x: () => setOpen(true) }, hint: ['X', 'export'] }]);
  return (
    <>
      <button
        className="control"
        title="Export for a bug report (x)"
        aria-haspopup="dialog"
        onClick={() => setOpen(true)}
      >
        <Share />
        Export
      </button>
      {open && <ExportDialog {...exported} onClose={() => setOpen(false)} />}
    </>
  );
}
