import { FileUp } from 'lucide-react';
import type { ReactNode } from 'react';
import { useShortcuts } from '../parts/keys.ts';
import { showImport } from './run-import.ts';

export function ImportButton(): ReactNode {
  useShortcuts([{ keys: { i: showImport }, hint: ['I', 'import'] }]);
  return (
    <button className="control" aria-haspopup="dialog" onClick={showImport}>
      <FileUp />
      Import
    </button>
  );
}
