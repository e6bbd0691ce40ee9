import type { ReactNode } from 'react';
import { Confirmations } from './parts/confirm.tsx';
import { PathChoosers } from './parts/path-chooser.tsx';
import { Toasts } from './parts/toast.tsx';
import { SECTIONS } from './sections.ts';
import { Pages } from './shell/pages.tsx';
import { Shell } from './shell/shell.tsx';

export function App(): ReactNode {
  return (
    <Pages sections={SECTIONS}>
      <Shell />
      <PathChoosers />
      <Confirmations />
      <Toasts />
    </Pages>
  );
}
