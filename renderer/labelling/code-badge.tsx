import type { ReactNode } from 'react';
import { codeWithId, type Code, type Codebook } from '../../core/labels/codebook.ts';
import '../parts/badges.css';

export function codeTone(code: Code | undefined): string {
  return code?.phase ? `phase-${code.phase}` : 'muted';
}

export function CodeBadge({ codebook, id }: { codebook: Codebook; id: string }): ReactNode {
  const code = codeWithId(codebook, id);
  return (
    <span className="label toned clip" data-tone={codeTone(code)} title={code?.definition}>
      {code?.name ?? id}
    </span>
  );
}
