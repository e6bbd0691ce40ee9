import { Monitor, FileWarning, Globe, Smartphone } from 'lucide-react';
import type { ReactNode } from 'react';
import type { SurfaceKind } from '../../core/ui.ts';

const ICONS = { web: Globe, desktop: Monitor, mobile: Smartphone };

/** With no surface: a task that cannot be read. */
export function SurfaceIcon({ surface }: { surface?: SurfaceKind }): ReactNode {
  const Icon = surface ? ICONS[surface] : FileWarning;
  return <Icon className={surface ? 'muted' : 'problem'} role="img" aria-label={surface ?? 'Unreadable'} />;
}
